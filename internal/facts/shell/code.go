package shell

import (
	"path"
	"slices"
	"strings"

	"github.com/celgate/celgate/internal/facts/programs"
)

// maxExpression is how many tokens of one argument are read.
const maxExpression = 256

// An effect is what a library function does with its first argument.
type effect uint8

const (
	runsText effect = iota // shell text, or a program and its arguments
	evaluates
	removesTree
	removesPath // a tree, if an argument says "recursive"
	movesPath
	opensPath // for writing, if the mode says so
	readsPath
	writesPath
	fetchesURL
	connects
)

// A libraryCall names functions with one effect. If it has receivers, a call
// counts only on one of them, where "_" is none and "()" is another call's result.
type libraryCall struct {
	languages language
	names     string
	receivers string
	effect    effect
	onSubject bool // the path is the receiver, not an argument
}

var libraryCalls = [...]libraryCall{
	{languages: anyLanguage &^ javascript, names: "system popen", receivers: "_ () os Kernel IO io CORE", effect: runsText},
	{languages: python, names: "Popen check_call check_output getoutput getstatusoutput create_subprocess_shell", effect: runsText},
	{languages: python, names: "run call", receivers: "subprocess sp ()", effect: runsText},
	{languages: python, names: "spawn execl execlp execv execvp", receivers: "os pty pexpect", effect: runsText},
	{languages: javascript, names: "execSync execFile execFileSync spawnSync execa", effect: runsText},
	{languages: javascript, names: "exec spawn", receivers: "_ () child_process cp Bun", effect: runsText},
	{languages: ruby | perl | php, names: "exec spawn shell_exec passthru proc_open capture2 capture3 popen3", receivers: "_ Kernel Process Open3", effect: runsText},
	{languages: other, names: "script shell", effect: runsText},
	{languages: lua, names: "execute", effect: runsText},
	{languages: python, names: "exec", receivers: "_", effect: evaluates},
	{languages: python | javascript | ruby | php, names: "eval", receivers: "_", effect: evaluates},
	{languages: anyLanguage, names: "rmtree remove_tree rm_rf rm_r remove_dir remove_entry remove_entry_secure rimraf rimrafSync emptyDirSync", effect: removesTree},
	{languages: python, names: "remove unlink rmdir removedirs", receivers: "os", effect: removesPath},
	{languages: python, names: "unlink rmdir", effect: removesPath, onSubject: true},
	{languages: javascript, names: "rm rmSync rmdir rmdirSync unlink unlinkSync removeSync", effect: removesPath},
	{languages: anyLanguage &^ python, names: "unlink rmdir rm rm_f delete remove", receivers: "_ File FileUtils Dir os Deno", effect: removesPath},
	{languages: anyLanguage, names: "move rename renameSync mv", receivers: "os shutil fs File FileUtils", effect: movesPath},
	{languages: anyLanguage, names: "chmod chown truncate chmodSync", receivers: "os shutil fs", effect: writesPath},
	{languages: anyLanguage, names: "open fopen openSync", effect: opensPath},
	{languages: python, names: "read_text read_bytes", effect: readsPath, onSubject: true},
	{languages: python, names: "write_text write_bytes", effect: writesPath, onSubject: true},
	{languages: anyLanguage, names: "readFile readFileSync readTextFile createReadStream file_get_contents readfile copyfile copyFileSync", effect: readsPath},
	{languages: anyLanguage, names: "read readlines binread copy copy2 copytree", receivers: "File IO shutil", effect: readsPath},
	{languages: anyLanguage, names: "writeFile writeFileSync appendFile appendFileSync createWriteStream file_put_contents truncateSync", effect: writesPath},
	{languages: ruby, names: "write", receivers: "File IO", effect: writesPath},
	{languages: anyLanguage, names: "urlopen urlretrieve fetch", receivers: "_ request urllib urllib2", effect: fetchesURL},
	{languages: anyLanguage, names: "get post put patch delete", receivers: "requests httpx axios http https", effect: fetchesURL},
	{languages: anyLanguage, names: "connect create_connection fsockopen new open", receivers: "s sock socket net TCPSocket", effect: connects},
	{languages: php, names: "fsockopen", effect: connects},
}

// pathHelpers are the names that may appear in an expression without changing the path that it spells.
const pathHelpers = "os path Path PosixPath pathlib Pathname File Dir join resolve abspath realpath expanduser expand_path " +
	"expandvars str require process env environ ENV $ENV getenv get new URI Request sys tempfile shlex"

// A snippet is code being searched.
type snippet struct {
	*Analyzer
	command *Command
	scope   scope
	tokens  []token
	values  map[string][]token // the expression last assigned to each name
	modules map[string]string  // the module that an imported name is, or comes from
	runners map[string]bool    // the functions that run their first argument
	relays  map[int]bool       // the indexes of the calls by which they do
}

func (a *Analyzer) code(c *Command, code string, sc scope) {
	if a.depth == MaxDepth {
		a.fail(errTooDeep)
	}
	if !a.spendOnTokens(code) {
		return
	}
	a.depth++
	defer func() { a.depth-- }()
	lang := languageOf(c.program)
	s := snippet{a, c, sc, tokenize(code, lang), map[string][]token{}, map[string]string{}, map[string]bool{}, map[int]bool{}}
	if lang == python {
		s.findRunners()
	}
	for i, t := range s.tokens {
		a.place.reachLine(code, int(t.line))
		switch {
		case a.err != nil:
			return
		case t.kind == commandToken,
			t.kind == stringToken && lang == awk && (s.at(i-1).is("|") && !s.at(i-2).is("|") || s.at(i+1).is("|") && s.at(i+2).text == "getline"):
			a.subprocess(t.text, nil, sc)
		case t.kind != nameToken:
		case s.at(i+1).is("=") && !s.at(i+2).is("=~"):
			if !s.at(i - 1).is("(,") { // not a keyword argument
				s.values[t.text] = s.expression(i + 2)
			}
		case t.text == "as" && s.at(i-2).text == "import":
			s.modules[s.at(i+1).text] = s.at(i - 1).text
		case t.text == "import" && s.at(i-2).text == "from":
			for j := i + 1; s.at(j).kind == nameToken && (j == i+1 || s.at(j-1).is(",")) && a.spend(1); j += 2 {
				s.modules[s.at(j).text] = s.at(i - 1).text
			}
		case s.at(i-1).text == "for":
			delete(s.values, t.text)
		case s.at(i+1).is("(") || lang&(ruby|perl|other) != 0 && s.at(i+1).kind == stringToken:
			s.call(i, lang)
		}
	}
}

func (s *snippet) at(i int) token {
	if i < 0 || i >= len(s.tokens) {
		return token{}
	}
	return s.tokens[i]
}

// expression returns the tokens from start to the end of an argument or statement.
func (s *snippet) expression(start int) []token {
	end := start
	for end < len(s.tokens) && !s.tokens[end].is(",;\n)]}") && end-start < maxExpression {
		end = max(end, s.tokens[end].partner) + 1
	}
	s.spend(min(end-start, maxExpression))
	if start >= end || end-start >= maxExpression {
		return []token{{kind: nameToken}}
	}
	return s.tokens[start:end]
}

// arguments returns the expressions that are separated by commas from start on.
func (s *snippet) arguments(start int) [][]token {
	var list [][]token
	for len(list) < maxExpression {
		for s.at(start).is("\n") {
			start++
		}
		if start >= len(s.tokens) || s.at(start).is(")]") {
			break
		}
		if s.at(start).is("[") { // a list stands for its elements
			start++
			continue
		}
		argument := s.expression(start)
		list = append(list, argument)
		for start += len(argument); s.at(start).is("]"); {
			start++
		}
		if !s.at(start).is(",") {
			break
		}
		start++
	}
	return list
}

// call follows the call of the function whose name is at index i.
func (s *snippet) call(i int, lang language) {
	name, receiver, before := s.tokens[i].text, "_", i-1
	for s.at(before).is(".:>-") {
		before--
	}
	if s.at(i-1).is(".") || i-before > 2 {
		if receiver = s.at(before).text; receiver == ")" {
			receiver = "()"
		}
	} else if hasWord("def function sub", s.at(i-1).text) {
		return
	}
	if s.relays[i] {
		return
	}
	if receiver == "_" && s.runners[name] {
		if args := s.arguments(i + 2); len(args) > 0 {
			s.runArguments(args)
		}
		return
	}
	module := s.modules[receiver]
	if receiver == "_" {
		module = s.modules[name]
	}
	for _, f := range &libraryCalls {
		if f.languages&lang == 0 || !hasWord(f.names, name) ||
			f.receivers != "" && !hasWord(f.receivers, receiver) && !hasWord(f.receivers, module) {
			continue
		}
		start := i + 1
		if s.at(start).is("(") {
			start++
		}
		args := s.arguments(start)
		if f.onSubject {
			args = [][]token{s.subject(before)}
		}
		if len(args) > 0 {
			s.perform(f.effect, args)
		}
		return
	}
}

// subject returns the expression that ends at index end, such as Path("x").
func (s *snippet) subject(end int) []token {
	start := end
	if t := s.at(end); t.is(")") && t.partner >= 0 {
		if start = t.partner; s.at(start-1).kind == nameToken {
			start--
		}
	}
	if start < 0 || end-start > maxExpression {
		return []token{{kind: nameToken}}
	}
	return s.tokens[start : end+1]
}

func (s *snippet) perform(e effect, args [][]token) {
	first := s.value(args[0], 0)
	access := Access{Op: Read}
	switch e {
	case runsText:
		s.runArguments(args)
		return
	case evaluates:
		if hasHole(first) {
			s.unknownCommand(nil, s.scope)
		} else {
			s.code(s.command, first, s.scope)
		}
		return
	case fetchesURL:
		s.applyRole(s.command, programs.URL, first, false, s.scope)
		return
	case connects:
		if i := slices.IndexFunc(args[0], func(t token) bool { return t.kind == stringToken }); i >= 0 {
			first = args[0][i].text
		}
		s.target("tcp://" + first)
		return
	case removesTree, removesPath:
		access = Access{Op: Delete, Recursive: e == removesTree || slices.ContainsFunc(slices.Concat(args[1:]...),
			func(t token) bool { return t.text == "recursive" })}
	case movesPath:
		access = Access{Op: Delete, When: TreeIfNotFile}
	case opensPath:
		mode := ""
		if len(args) > 1 {
			mode = args[1][len(args[1])-1].text
		}
		if languageOf(s.command.program) == perl && len(args) > 1 { // open(HANDLE, "<name") or open(HANDLE, "<", name)
			first = strings.TrimLeft(s.value(args[len(args)-1], 0), "<>+ ")
		}
		if strings.HasPrefix(mode, ">") || len(mode) <= 3 && strings.ContainsAny(mode, "wax+") {
			access.Op, access.Replaces = Write, mode == ">" || strings.HasPrefix(mode, "w")
		}
	case writesPath:
		access.Op = Write
	}
	if first == "~" || strings.HasPrefix(first, "~/") {
		first = s.lookup("HOME").text + first[1:]
	}
	if strings.Contains(first, "://") {
		s.applyRole(s.command, programs.URL, first, false, s.scope)
		return
	}
	s.access(s.command, first, access, s.scope)
}

// runArguments runs one argument as shell text, or several as a program and its arguments.
func (s *snippet) runArguments(args [][]token) {
	var argv []string
	for _, arg := range args {
		if arg[0].is("{(") && argv != nil || len(arg) > 1 && arg[1].is("=:") || arg[0].text == "function" {
			break // options or a callback
		}
		if list := s.values[arg[0].text]; len(arg) == 1 && arg[0].kind == nameToken && len(list) > 0 && list[0].is("[") {
			for _, element := range s.arguments(list[len(list)-1].partner + 1) {
				argv = append(argv, s.value(element, 0))
			}
			continue
		}
		argv = append(argv, s.value(arg, 0))
	}
	if len(argv) > 0 {
		s.subprocess(argv[0]+Quote(argv[1:]...), nil, s.scope)
	}
}

// value works out an expression that joins strings and paths. The rest of it is holes.
func (s *snippet) value(tokens []token, depth int) string {
	var out strings.Builder
	for i, t := range tokens {
		previous := tokens[max(i-1, 0)].text
		switch {
		case !s.spend(1 + len(t.text)):
			return ""
		case t.is(",/"):
			out.WriteString("/")
		case t.is("%"):
			return strings.ReplaceAll(out.String(), "%s", variableHole("_"))
		case t.kind == symbolToken:
		case t.text == "HOME" || t.kind == nameToken && hasWord("home homedir", t.text) && previous == ".":
			out.WriteString("~")
		case t.kind == stringToken:
			switch before := tokens[max(i-2, 0)].text; {
			case hasWord("environ ENV $ENV getenv get env", before):
				out.WriteString(variableHole(t.text))
			case before != "require":
				out.WriteString(t.text)
			}
		case t.text == "__dirname" && s.place.Script != "":
			out.WriteString(path.Dir(s.place.Script))
		case previous == "." && hasWord("getcwd cwd pwd", t.text):
			out.WriteString(".")
		case previous == "." && hasWord("executable execPath", t.text):
			out.WriteString(s.command.Name)
		case hasWord("mkdtemp mkdtempSync mktmpdir gettempdir tmpdir", t.text):
			return s.env.Temp + "/tmp"
		case previous == "." && t.text == "format":
			return interpolate(out.String(), "{")
		case previous == "." && t.text == "split":
			return out.String()
		case s.values[t.text] != nil && previous != "." && depth < 4:
			out.WriteString(s.value(s.values[t.text], depth+1))
		case !hasWord(pathHelpers, t.text) || len(tokens) == 1:
			out.WriteString(variableHole(t.text))
		}
	}
	return out.String()
}
