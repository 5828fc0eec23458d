package powershell

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// The forms that scripts are made of. Each capital letter in angle brackets is filled with another form of that kind.
var forms = map[byte][]string{
	'S': { // statements
		"<P>", "<P>", "<P>; <S>", "<P>\n<S>", "<P>\r\n<S>", "<P> && <P>", "<P> ||\n<P>", "<P> &\n<S>", "$v = <S>", "$v += <E>", "$a, $b = <E>", "[int]$v = <E>",
		"$h.k = <P>", "$h[<E>] = <E>", "$env:A = <E>", "$v ??= <E>", "if (<P>) { <S> }", "if(<E>){<S>}elseif(<P>){<S>}else{<S>}", "if (<E>)\n{\n<S>\n}\nelse\n{\n<S>\n}",
		"foreach ($i in <P>) { <S> }", "ForEach($i In <E>){<S>}", "for ($i = <E>; <E>; $i++) { <S> }", "for (;;) { <S>; break }", "while (<P>) { <S> }",
		":outer while (<E>) { <S>; continue outer }", "do { <S> } until (<P>)", "do {<S>}\nwhile (<E>)", "switch (<P>) { a { <S> } { <P> } { <S> } default { <S> } }",
		"switch -Regex -File <A> { 'a' { <S> } }", "try { <S> } catch [IO.IOException], [Exception] { <S> } catch { <S> } finally { <S> }", "trap { <S> }",
		"function f { <S> }", "function g($a = <U>, [switch]$b) { <S> }; g", "filter h { <S> }", "return <P>", "throw <P>", "exit <E>",
		"function k { [CmdletBinding()] param([Parameter(Mandatory, Position = 0)][ValidateScript({ <P> })][string[]]$a) begin { <S> } process { <S> } end { <S> } }",
		"# <C>\n<S>", "<# <C> #> <S>", "<P> # it's\n<S>", "<C> --% a; <C> | <C>", "if (<E>) { <S> } <S>",
	},
	'P': { // pipelines
		"<C>", "<C>", "<C>", "<E>", "<C> | <C>", "<E> | <C>", "<C>|<C>|<C>", "<C> |\n<C>", "<C>\n  | <C>", "<C> 2>&1 | <C>", "<C> > <A>", "<E> *>> <A>", "<C> 2>$null",
		"<E> | % { <S> }", "<C> | ? { <P> }", "<C> | foreach { <S> }", "<C> | Select-Object @{n='a'; e={ <P> }}",
	},
	'C': { // commands
		"<N>", "<N> <A>", "<N> <A> <A>", "<N> -p <A>", "<N> -p:<A>", "<N> \u2013p <A>", "<N> <A>,<A>", "<N> <A> `\n <A>", "<N> -- <A>", "<N> @h", "<N>(<P>)", "<N>\u00a0<A>",
		"& <N> <A>", "& '<N>' <A>", "&\"<N>\"", ". <N>", "& { <S> }", ".{<S>}", "& $v <A>", "& (<P>) <A>", "./<N> <A>", `.\<N>.exe <A>`, "7<N>", "`<N>", "<N>'' <A>",
	},
	'A': { // arguments
		"a", "a/b.c", `C:\a\b`, "--x=y", "-1", "a#b", "a>b", "*.go", "@a/b", "a`;b", "a` b", "$v", "$v.p", "$v[0]", "$v/b", "${v}b", "$env:A", "a$(<S>)b", "a'b;c'd", "-x=\"a;b\"",
		"'<C>'", "'a''b'", "\u2018a;b\u2019", "\u201ca $(<C>)\u201d", "<Q>", "(<P>)", "(<P>).p", "$(<S>)", "@(<S>)", "{ <S> }", "$v.m(<U>)", "[a]", "HEAD@{1}", "a=(<P>)",
	},
	'Q': { // strings
		`"a $(<S>) b"`, `"a $v.p ""b"" ${v}"`, "\"a `$(<N>) `\" b\"", `"$(<N> "a") b"`, `"$(<N> ""a"")"`, `"a; <N>"`, `"$("$(<N>)")"`,
		"@\"\na \"$(<S>)\"\n \"@\n\"@", "@'\n$(<N>)'\n'@", "@\"\r\n\"@",
	},
	'E': { // expressions
		"<U>", "<U>", "<U> + <U>", "<U>,<U>", "<U> -eq <U>", "<U> -and\n<U>", "<U> \u2013or <U>", "<U> -f <U>, <U>", "<U> -ireplace <U>, <U>", "1..<U>", "<U> ? <U> : <U>",
		"<U> ?? <U>", "<U> -is [int]", "<U>*<U>", "<U>-<U>",
	},
	'U': { // operands
		"1", "1.5kb", "0xFF", "'a'", "$v", "$_", "$?", "$script:v", "${a b}", "<Q>", "(<P>)", "(<P>)", "$(<S>)", "@(<S>)", "@{ a = <S>; 'b' = <E> }", "@{\n(<P>) = 1\n}",
		"[pscustomobject]@{a=<P>}", "{ <S> }", "-not <U>", "!(<P>)", "[string]<U>", "[math]::Max(<U>, <U>)", "[Collections.Generic.List[string]]::new()", "$v.p.q",
		"$v.m(<U>).n()", "$v[<E>]", "$v.(<P>)", "$v.'a b'", "$v.Where{ <P> }", "$v.ForEach({ <S> })", "${v}?.p", "(<P>)[0]", "$v++", "($v = <P>)",
	},
}

// A generator makes scripts in which each command has a name of its own.
type generator struct {
	*rand.Rand
	names int
}

func (g *generator) fill(kind byte, depth int) string {
	if kind == 'N' {
		g.names++
		return fmt.Sprintf("x%d", g.names)
	}
	choices := forms[kind]
	if depth == 0 {
		choices = choices[:1]
		if kind == 'Q' {
			return `"a"`
		}
	}
	var out strings.Builder
	for form := choices[g.IntN(len(choices))]; form != ""; {
		if len(form) > 2 && form[0] == '<' && form[2] == '>' {
			out.WriteString(g.fill(form[1], max(depth-1, 0)))
			form = form[3:]
		} else {
			out.WriteByte(form[0])
			form = form[1:]
		}
	}
	return out.String()
}

// corpus returns seeded scripts. In every third one a character is added or dropped, to reach the edges of the grammar.
func corpus(seed uint64, size int) []string {
	g := generator{Rand: rand.New(rand.NewPCG(seed, 0))}
	scripts := make([]string, size)
	for i := range scripts {
		g.names = 0
		script := []rune(g.fill('S', 3+i%3))
		if at, odd := g.IntN(len(script)), []rune("'\"`$@#(){}[];|&,.:-<> \n\r\u2019\u201d"); i%6 == 0 {
			script = append(script[:at:at], script[at+1:]...)
		} else if i%6 == 1 {
			script = append(append(script[:at:at], odd[g.IntN(len(odd))]), script[at:]...)
		}
		scripts[i] = string(script)
	}
	return scripts
}

// calls are the spellings of parameters that are compared with PowerShell's own binder.
var calls = []string{
	"ri -r -fo x", "ri x -Rec", "Remove-Item -LiteralPath x -Force", "del -lp x", "ri -Path:x -wi", "ri -ea Stop x", "REMOVE-ITEM -PATH x -INC y", "ri \u2013Recurse x",
	"gci a b", "gci -Filter b a", "gci -r a", "gci -Path a b", "gci -dep 2 a", "gc -tot 2 a", "gc a -Tail 1", "gc -head 1 a",
	"Copy-Item a b", "cpi -Destination b a", "cpi -Path a b", "cpi -LiteralPath a b", "cpi a -d b -r", "mi a b -fo", "ren a b", "ren -NewName b a",
	"Set-Content a b", "Set-Content -Value b a", "Add-Content -Path a b", "Out-File a utf8", "Out-File -Path a -app", "Tee-Object a", "ni a -it File", "ni -Type File a",
	"sls p a", "sls -Path a p", "sls -Pattern p a", "iwr u -OutFile a", "iwr -outf a u", "irm -Method Post u -InFile a", "Join-Path a b", "Split-Path -Leaf a",
	"Compress-Archive a b", "Expand-Archive a -d b", "saps a b", "saps a -Args b -wo c", "iex a", "sal a b", "sv a b", "sl a", "Export-Csv a", "Get-FileHash a MD5",
}
