package celenv

import (
	"context"
	"errors"
	"slices"
	"strings"

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"

	"github.com/celgate/celgate/internal/facts/machine"
	"github.com/celgate/celgate/internal/facts/scripts"
)

// TextFacts returns the names of the facts that need no more than a call and its scripts.
func TextFacts() []string { return []string{"commands", "files", "urls", "packages", "outcome"} }

// MachineFacts returns the names of the others. One with a dot is a field of a list's elements.
func MachineFacts() []string {
	return append([]string{"pushes", "machine"}, slices.Concat(commandType.machineFields("commands."), fileType.machineFields("files."))...)
}

func (t *recordType[T]) machineFields(prefix string) (names []string) {
	for _, f := range t.fields {
		if f.onMachine {
			names = append(names, prefix+f.name)
		}
	}
	return names
}

// maxExported is the weight of one list that leaves celgate: 16 MiB of text, or fewer small entries.
const maxExported = 1 << 18

var errTooLargeToExport = errors.New("the facts are too large to send")

// Export returns the named facts as JSON values, with an error in place of the lists if they cannot be
// given. It leaves out an outcome that the event cannot have, and all that comes from a credential file.
func (s *Scope) Export(v *View, names []string, hasOutcome bool) map[string]any {
	exported := s.export(v, names, hasOutcome)
	if !slices.ContainsFunc(s.scripts.Reads(), scripts.Read.HoldsCredentials) {
		return exported
	}
	reads := slices.DeleteFunc(slices.Clone(s.scripts.Reads()), scripts.Read.HoldsCredentials)
	var without Scope
	without.Reset(&s.event)
	ctx := machine.WithSource(scripts.WithSource(context.Background(), scripts.Replay(reads)), &s.found)
	without.ReadScripts(ctx)
	without.ReadMachine(ctx)
	without.firstPayload = s.firstPayload
	exported = without.export(v, names, hasOutcome)
	exported["withheld"] = true
	return exported
}

func (s *Scope) export(v *View, names []string, hasOutcome bool) map[string]any {
	exported := map[string]any{}
	for _, name := range names {
		name, field, _ := strings.Cut(name, ".")
		var err error
		switch {
		case name == "outcome" && hasOutcome:
			exported[name] = s.outcome()
		case name == "machine":
			exported[name], err = toJSON(machineType.wrap(&s.found))
		case name != "outcome":
			err = s.exportList(exported, v, name, field)
		}
		if err != nil {
			return map[string]any{"error": err.Error()}
		}
	}
	return exported
}

// exportList adds a list unless it is there, and then a field to its elements unless that is "".
func (s *Scope) exportList(exported map[string]any, v *View, name, field string) (err error) {
	list := s.fact(v, NameOf(name))
	if err, failed := list.(error); failed {
		return err
	}
	if exported[name] == nil {
		if measure(maxExported, list).weight() > maxExported {
			return errTooLargeToExport
		}
		exported[name], err = toJSON(list)
	}
	items, _ := exported[name].([]any)
	for i := 0; i < len(items) && field != "" && err == nil; i++ {
		items[i].(map[string]any)[field], err = toJSON(fieldOf(list, i, field))
	}
	return err
}

func fieldOf(list ref.Val, i int, field string) ref.Val {
	return list.(traits.Lister).Get(types.Int(i)).(traits.Indexer).Get(types.String(field))
}
