package powershell

import (
	"slices"
	"strings"

	"github.com/celgate/celgate/internal/facts/shell"
)

// An object's type is seldom known, so its methods go by their names, in lower case.
const (
	// pureMethods compute, or work on text that is in memory or on a stream that is open already.
	pureMethods = " adddays addhours addmilliseconds addminutes addmonths addseconds addyears append appendformat appendline close compareto computehash contains " +
		"containskey containsvalue dispose endswith equals find findall findindex flush getawaiter getbytecount getbytes getchars getelementsbytagname " +
		"getenumerator gethashcode getmembers getmethods getparameters getproperties getnames getresult getstring gettype getattribute hasflag indexof indexofany isinrole ismatch lastindexof match matches movenext " +
		"next normalize padleft padright peek read readasstringasync readline readtoend replace selectnodes selectsinglenode shouldprocess split startswith substring " +
		"subtract toarray tochararray tolocaltime tolongdatestring tolower tolowerinvariant toshortdatestring tostring touniversaltime tounixtimemilliseconds " +
		"tounixtimeseconds toupper toupperinvariant trim trimend trimstart waitforexit write writeline " +
		"ensuresuccessstatuscode getresponseheader getresponsestream getvalues readasbytearrayasync readasstreamasync readtoendasync refresh waitforinputidle "
	// mutators change a collection.
	mutators = " add addrange clear dequeue enqueue insert pop push remove removeall removeat reverse set_item setvalue sort trygetvalue "
	// actions are the methods without arguments that ForEach-Object may be meant to call, where any other name is taken for a property.
	actions = " clear create decrypt delete encrypt invoke kill recycle remove save start stop terminate uninstall "
)

func mayChangeThings(name string) bool {
	return isListed(actions, name) || strings.ContainsAny(name, "*?[")
}

func (in *interpreter) callMethod(of value, name string, args []value) value {
	in.shell.NotPlain()
	switch {
	case name == "foreach" && len(args) > 0 && args[0].kind == block:
		return in.listOf(in.runForEach(args[0].closure, in.items(of)))
	case name == "where" && len(args) > 0 && args[0].kind == block:
		in.runBlocksIn(args[0], in.items(of))
		return in.listOf(in.whereMethod(in.items(of), args))
	case of.kind == block && (name == "invoke" || name == "invokereturnasis"):
		return in.gather(in.invoke(of.closure, invocation{args: in.splat(in.listOf(args))}))
	case of.kind == block && name == "getnewclosure":
		return in.derived() // its variables are no longer those of its caller
	case of.kind == table && name == "add" && len(args) == 2:
		in.setEntry(of.collection, in.asText(args[0]), args[1])
		return value{}
	case of.collection != nil && isListed(mutators, name):
		in.mutate(of.collection, in.items(in.gather(args))...)
		return in.derived(of)
	case of.kind == list:
		return in.eachItem(of, func(item value) value { return in.callMethod(item, name, args) })
	case of.kind != file && (name == "kill" || name == "closemainwindow"): // only a process has these
		in.run(invocation{name: "Stop-Process", input: flow{present: true, items: []value{of}, producers: in.producersOf([]value{of})}})
		return value{}
	case of.kind == file:
		return in.callOnFile(of, name, args)
	}
	// Only a web client has these methods, whether or not it is known to be one.
	for _, client := range [...]string{"net.webclient", "net.http.httpclient"} {
		if of.kind == object || name != "openread" {
			if result, listed := in.callListed(client, name, args); listed {
				return result
			}
		}
	}
	in.runBlocksIn(in.listOf(args), nil)
	if isListed(mutators, name) && shell.HasHole(of.text) {
		in.mutateUnknown(args...)
	} else if !isListed(pureMethods, name) && !isListed(mutators, name) {
		return in.unknown(append(args, of)...)
	}
	return in.callOnText(of, name, args)
}

func (in *interpreter) callOnFile(f value, name string, args []value) value {
	var static string
	switch name {
	case "tostring":
		return textValue(f.text)
	case "delete", "openread", "opentext", "openwrite", "createtext", "appendtext", "create", "open":
		static = name
	case "moveto", "copyto":
		static = strings.TrimSuffix(name, "to")
	case "getfiles", "getdirectories", "enumeratefiles", "enumeratedirectories", "refresh", "gettype":
		return in.derived(f)
	default:
		return in.unknown(append(args, f)...)
	}
	result, _ := in.callListed("io.file", static, slices.Concat([]value{f}, args))
	return result
}

// callOnText works out the methods of a string that paths are commonly made with.
func (in *interpreter) callOnText(of value, name string, args []value) value {
	allKnown := of.kind == text && of.isKnown() && !slices.ContainsFunc(args, func(v value) bool { return !v.isKnown() || v.kind != text })
	switch {
	case of.kind == text && name == "tostring" && (len(args) == 0 || of.text == shell.RandomName), name == "substring" && of.text == shell.RandomName:
		return of
	case of.kind == text && name == "trim" && len(args) == 0:
		return textValue(strings.TrimSpace(of.text))
	case !allKnown || !in.shell.Spend(1, len(of.text)):
	case name == "replace" && len(args) == 2 && args[0].text != "":
		return in.replaceText(of.text, args[0].text, args[1].text)
	case name == "trimend" && len(args) == 1:
		return textValue(strings.TrimRight(of.text, args[0].text))
	case name == "tolower":
		return textValue(strings.ToLower(of.text))
	case name == "toupper":
		return textValue(strings.ToUpper(of.text))
	}
	return in.derived(append(args, of)...)
}
