package powershell

import (
	"slices"
	"strings"

	"github.com/celgate/celgate/internal/facts/powershell/syntax"
	"github.com/celgate/celgate/internal/facts/programs"
	"github.com/celgate/celgate/internal/facts/shell"
)

// pureTypes are the .NET types whose constructors and static methods only compute, without "system." and in lower case.
const pureTypes = " array bigint bitconverter bool boolean byte char collections.arraylist collections.generic.dictionary collections.generic.hashset " +
	"collections.generic.list collections.generic.queue collections.generic.stack collections.hashtable collections.specialized.ordereddictionary console convert " +
	"cultureinfo datetime datetimeoffset decimal diagnostics.stopwatch double drawing.color drawing.point drawing.rectangle drawing.size enum exception float " +
	"globalization.cultureinfo guid hashtable int int16 int32 int64 io.memorystream io.path io.stringreader io.stringwriter ipaddress linq.enumerable long " +
	"management.automation.language.parser management.automation.pscredential management.automation.psparser management.automation.switchparameter math " +
	"net.http.httpclient net.ipaddress net.securityprotocoltype net.webclient net.webutility object ordered pscredential pscustomobject psobject random regex " +
	"runtime.interopservices.runtimeinformation sbyte security.cryptography.md5 security.cryptography.sha1 security.cryptography.sha256 " +
	"security.principal.windowsidentity security.principal.windowsprincipal semver single string stringcomparer switch text.asciiencoding text.encoding " +
	"text.regularexpressions.regex text.stringbuilder text.unicodeencoding text.utf8encoding timespan timezoneinfo tuple type uint16 uint32 uint64 uri " +
	"version web.httputility xml "

// lookers are the static methods of other types that only look.
const lookers = " io.file.exists io.directory.exists io.file.getlastwritetime io.file.getlastwritetimeutc io.file.getattributes " +
	"io.directory.getfiles io.directory.getdirectories io.directory.enumeratefiles io.directory.enumeratedirectories io.directory.getparent " +
	"io.driveinfo.getdrives diagnostics.process.getprocesses diagnostics.process.getprocessesbyname diagnostics.process.getprocessbyid " +
	"diagnostics.process.getcurrentprocess net.dns.gethostname threading.thread.sleep gc.collect gc.waitforpendingfinalizers environment.exit "

func isListed(words, word string) bool {
	return word != "" && !strings.Contains(word, " ") && strings.Contains(words, " "+word+" ")
}

func isPureType(name string) bool {
	name, _, _ = strings.Cut(name, "[") // an array, or a generic type
	return isListed(pureTypes, name) || strings.HasSuffix(name, "exception")
}

// fullTypeName returns a type's name in lower case and without "system.", with the namespace of a using statement that makes it known.
func (in *interpreter) fullTypeName(name string) string {
	name = strings.TrimPrefix(strings.ToLower(name), "system.")
	for _, namespace := range in.namespaces {
		full := strings.TrimPrefix(strings.ToLower(namespace)+"."+name, "system.")
		if !in.shell.Spend(1, len(full)) || isPureType(full) || isListed(" io.file io.directory io.fileinfo io.directoryinfo diagnostics.process ", full) {
			return full
		}
	}
	return name
}

// callListed follows a method that the table of cmdlets has.
func (in *interpreter) callListed(typeName, method string, args []value) (result value, listed bool) {
	cmdlet, _ := programs.FindCmdlet("system." + typeName + "." + method)
	if cmdlet == nil {
		return value{}, false
	}
	call := invocation{name: cmdlet.Name}
	for _, v := range args {
		call.args = append(call.args, argument{value: v})
	}
	return in.gather(in.runCmdlet(in.bind(cmdlet, call)).items), true
}

// construct follows New-Object, ::new and a cast, each of which calls a constructor.
func (in *interpreter) construct(written string, args []value) value {
	in.shell.NotPlain()
	name := in.fullTypeName(written)
	if made, listed := in.callListed(name, "new", args); listed {
		return made
	}
	switch {
	case (name == "io.fileinfo" || name == "io.directoryinfo") && len(args) == 1:
		return in.fileNamed(slashed(in.asText(args[0])))
	case name == "net.webclient" || name == "net.http.httpclient":
		return value{kind: object, text: name}
	case name == "collections.arraylist" || strings.HasPrefix(name, "collections.generic.list["):
		return in.listOf(uncertain(slices.DeleteFunc(in.items(in.gather(args)), func(v value) bool { return v.kind == number })))
	case name == "uri" && len(args) == 1:
		return textValue(in.asText(args[0]))
	case isPureType(name):
		return in.derived(args...)
	}
	return in.unknown(args...)
}

func (in *interpreter) newObject(c *boundCall) []value {
	if c.has("ComObject") {
		return []value{in.unknown()}
	}
	return []value{in.construct(in.join(c.get("TypeName"), ""), c.get("ArgumentList"))}
}

func (in *interpreter) staticProperty(of value, name string) value {
	in.shell.NotPlain()
	switch in.fullTypeName(of.text) + "." + name {
	case "environment.currentdirectory":
		return textValue(in.startedIn)
	case "environment.newline":
		return textValue("\n")
	case "io.path.directoryseparatorchar":
		return textValue("/")
	case "string.empty":
		return textValue("")
	}
	return in.derived()
}

func (in *interpreter) callStatic(of value, method string, args []value) value {
	if in.shell.NotPlain(); of.kind != typeName || shell.HasMarks(method) {
		return in.unknown(append(args, of)...)
	}
	if method == "new" {
		return in.construct(of.text, args)
	}
	name := in.fullTypeName(of.text)
	if result, listed := in.callListed(name, method, args); listed {
		return result
	}
	in.runBlocksIn(in.listOf(args), nil)
	if result, known := in.computeStatic(name+"."+method, args); known {
		return result
	}
	if !isPureType(name) && !isListed(lookers, name+"."+method) {
		return in.unknown(args...)
	}
	for _, arg := range args {
		if name == "array" && arg.kind == list { // Reverse, Sort and Copy work in place
			in.mutate(arg.collection, in.derived(args...))
		}
	}
	return in.derived(args...)
}

// computeStatic works out the static methods that paths and code are commonly made with.
func (in *interpreter) computeStatic(method string, args []value) (result value, known bool) {
	first := in.gather(args[:min(1, len(args))])
	switch method {
	case "io.path.combine": // it starts again at each absolute path
		for i, arg := range slices.Backward(args) {
			if name := slashed(in.asText(arg)); i == 0 || strings.HasPrefix(name, "/") || strings.Index(name, ":") == 1 {
				return textValue(in.joinPath(args[i:])), true
			}
		}
	case "io.path.gettemppath":
		return textValue(in.shell.Env().Temp + "/"), true
	case "io.path.gettempfilename":
		return textValue(in.temporaryFile().text), true
	case "io.path.getrandomfilename", "guid.newguid":
		return textValue(shell.RandomName), true
	case "io.path.getfilename":
		return in.leaf(textValue(in.asText(first))), true
	case "io.path.getdirectoryname":
		return in.parent(textValue(in.asText(first))), true
	case "io.path.getfullpath":
		return textValue(in.fileNamed(slashed(in.asText(first))).text), len(args) == 1 && in.startedIn == in.shell.Cwd()
	case "io.directory.getcurrentdirectory":
		return textValue(in.startedIn), true
	case "environment.getenvironmentvariable":
		return in.environmentVariable(in.asText(first)), true
	case "environment.getenvironmentvariables":
		return in.gather(in.showEnvironment("System.Environment.GetEnvironmentVariables", "").items), true
	case "environment.expandenvironmentvariables":
		return textValue(in.expandPercents(in.asText(first))), true
	case "environment.getfolderpath":
		if strings.EqualFold(first.text, "UserProfile") {
			return in.automaticVariable("home", "HOME"), true
		}
		return in.derived(), true
	case "scriptblock.create", "management.automation.scriptblock.create":
		return in.compile(in.asText(first)), true
	}
	return value{}, false
}

// compile makes a script block of text. It is followed when it is run, or else at the end.
func (in *interpreter) compile(text string) value {
	defer in.restore(in.context)
	in.text = text
	script := &syntax.Block{}
	in.shell.Deeper(text, func() { script = in.parse(text) })
	return value{kind: block, closure: in.closureOf(script)}
}
