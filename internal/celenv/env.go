// Package celenv is celgate's CEL: the names and functions that expressions
// see, and the way from text to a program that runs on a [Scope].
//
// A [Unit] holds one file's params and variables. It checks text into an
// [Expr], which can be inspected and then planned into a [Program].
package celenv

import (
	"fmt"
	"slices"
	"sync"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/checker"
	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/decls"
	"cel.dev/cel-go/common/functions"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/ext"
	"cel.dev/cel-go/parser"
)

// Names is a set of the names that the event gives to expressions.
type Names uint32

// The names, in the order of [eventNames].
const (
	NameEvent Names = 1 << iota
	NameTool
	NameKind
	NameToolUseID
	NameSessionID
	NameCwd
	NameProject
	NameHome
	NameNow
	NameAgent
	NameMCP
	NamePayload
	NameInput
	NameOutput
	NamePrompt
	NameCommands
	NameFiles
	NameURLs
	NamePackages
	NamePushes
	NameMachine
	NameOutcome

	// FactNames are the lists that say what a call does.
	FactNames = NameCommands | NameFiles | NameURLs | NamePackages | NamePushes
	// ToolNames mean something only on an event that carries a tool.
	ToolNames = NameTool | NameKind | NameToolUseID | NameMCP | NameInput | FactNames
)

var eventNames = [...]string{
	"event", "tool", "kind", "tool_use_id", "session_id", "cwd", "project", "home", "now",
	"agent", "mcp", "payload", "input", "output", "prompt", "commands", "files", "urls", "packages",
	"pushes", "machine", "outcome",
}

// NameOf returns the set of just that name, or 0 if the event gives no such name.
func NameOf(name string) Names {
	for i, known := range eventNames {
		if known == name {
			return 1 << i
		}
	}
	return 0
}

func (n Names) celType() *types.Type {
	switch n {
	case NameNow:
		return types.TimestampType
	case NameAgent:
		return agentType.cel
	case NameMCP:
		return mcpType.cel
	case NameMachine:
		return machineType.cel
	case NamePayload:
		return types.NewMapType(types.StringType, types.DynType)
	case NameInput, NameOutput:
		return types.DynType
	case NameCommands:
		return types.NewListType(commandType.cel)
	case NameFiles:
		return types.NewListType(fileType.cel)
	case NameURLs:
		return types.NewListType(urlType.cel)
	case NamePushes:
		return types.NewListType(pushType.cel)
	case NamePackages:
		return types.NewListType(packageType.cel)
	}
	return types.StringType
}

// A language is everything that all policies share. It drives cel-go's parser
// and checker directly, since cel.Env cannot select the Pratt parser.
type language struct {
	env     *cel.Env
	parser  *parser.Parser
	checker func() (*checker.Env, error) // made when first needed
	funcs   map[string]*decls.FunctionDecl

	bindings map[string]func() ([]*functions.Overload, error) // of funcs, each made when first needed
}

var sharedLanguage = sync.OnceValues(newLanguage)

// Prepare does the work that the first [Unit.Check] and the first [Expr.Plan] would, for a
// caller with a core to spare. Those two report any error.
func Prepare() {
	if l, err := sharedLanguage(); err == nil {
		_, _ = l.env.PlanProgram(ast.NewAST(ast.NewExprFactory().NewLiteral(1, types.True), nil))
	}
}

func newLanguage() (*language, error) {
	// Versions are pinned: a library upgrade must not change what a policy means.
	extensions := []cel.EnvOption{
		cel.OptionalTypes(cel.OptionalTypesVersion(2)),
		ext.Strings(ext.StringsVersion(4), ext.StringsMaxPrecision(100)),
		ext.Lists(ext.ListsVersion(2)),
		ext.Sets(ext.SetsVersion(0)),
		ext.Math(ext.MathVersion(2)),
		ext.Regex(ext.RegexVersion(0)),
		// Otherwise has(input.a.b) is quietly false when input.a is no map.
		cel.EnableErrorOnBadPresenceTest(true),
		withRecordTypes,
	}
	// NewEnv would build and validate the standard environment first, only to copy it.
	env, err := cel.NewCustomEnv(slices.Concat([]cel.EnvOption{cel.StdLib()}, factFunctions(), memoryFunctions(), extensions)...)
	if err != nil {
		return nil, fmt.Errorf("set up CEL: %w", err)
	}
	l := &language{env: env, funcs: env.Functions()}
	l.bindings = make(map[string]func() ([]*functions.Overload, error), len(l.funcs))
	for name, fn := range l.funcs {
		l.bindings[name] = sync.OnceValues(fn.Bindings)
	}
	if l.parser, err = l.newParser(); err != nil {
		return nil, fmt.Errorf("set up the CEL parser: %w", err)
	}
	l.checker = sync.OnceValues(l.declare)
	return l, nil
}

func (l *language) newParser(opts ...parser.Option) (*parser.Parser, error) {
	return parser.NewParser(append(opts,
		parser.EnablePrattParser(true),
		parser.Macros(l.env.Macros()...),
		parser.EnableOptionalSyntax(true),
		parser.EnableIdentEscapeSyntax(true),
	)...)
}

// declare returns a checker that knows the event's names and all functions.
func (l *language) declare() (*checker.Env, error) {
	env, err := l.newChecker()
	if err != nil {
		return nil, err
	}
	idents := l.env.Variables()
	for i, name := range eventNames {
		idents = append(idents, decls.NewVariable(name, Names(1<<i).celType()))
	}
	if err := env.AddIdents(idents...); err != nil {
		return nil, err
	}
	for _, fn := range l.funcs {
		if fn.IsDeclarationDisabled() {
			continue
		}
		if err := env.AddFunctions(fn); err != nil {
			return nil, err
		}
	}
	return env, nil
}

func (l *language) newChecker(opts ...checker.Option) (*checker.Env, error) {
	opts = append(opts, checker.CrossTypeNumericComparisons(true))
	return checker.NewEnv(l.env.Container, l.env.CELTypeProvider(), opts...)
}
