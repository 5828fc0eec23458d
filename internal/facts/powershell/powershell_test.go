package powershell

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/celgate/celgate/internal/facts/paths"
	"github.com/celgate/celgate/internal/facts/programs"
	"github.com/celgate/celgate/internal/facts/scripts"
	"github.com/celgate/celgate/internal/facts/shell"
)

var (
	linux   = shell.Env{Machine: paths.Machine{Project: "/w", Home: "/h", Temp: "/tmp"}, Cwd: "/w", PowerShell: Launch}
	windows = shell.Env{Machine: paths.MachineOf("C:/w", "C:/Users/me", ""), Cwd: "C:/w", PowerShell: Launch}
)

func analyzeOn(t testing.TB, env shell.Env, script string) (effects shell.Effects) {
	t.Helper()
	if err := new(shell.Analyzer).RunWith(script, env, &effects, Run); err != nil {
		t.Fatalf("%.200q: %v", script, err)
	}
	return effects
}

// lines shows each command as its words, with ? for an unknown name.
func lines(effects shell.Effects) (all []string) {
	for _, c := range effects.Commands {
		all = append(all, strings.Join(append([]string{cmp.Or(c.Name, "?")}, c.Args...), " "))
	}
	return all
}

// touched shows each path and destination once, with a + after the operation if it is recursive.
func touched(effects shell.Effects) string {
	var all []string
	for _, a := range effects.Accesses {
		if a.Recursive {
			a.Op += "+"
		}
		if !a.Unknown {
			a.Path = windows.Clean(a.Path)
		}
		if line := a.Op + " " + a.Path; a.When != shell.IfInDirectory && !slices.Contains(all, line) {
			all = append(all, line)
		}
	}
	for _, target := range effects.Targets {
		if !slices.Contains(all, target.URL) {
			all = append(all, target.URL)
		}
	}
	return strings.Join(all, ", ")
}

func utf16Of(text string) (wide string) {
	for _, r := range text {
		wide += string([]byte{byte(r), byte(r >> 8)})
	}
	return wide
}

func encoded(script string) string { return base64.StdEncoding.EncodeToString([]byte(utf16Of(script))) }

func TestCommandIsFoundWhereverItRuns(t *testing.T) {
	for _, script := range []string{
		"a; mark x", "a && mark x", "a || mark x", "a | mark x", "mark x &", "a (mark x)", `a "$(mark x)"`, "a @(mark x)", "@{k = mark x}",
		"mar`k x", "m'ar'k x", "& 'mark' x", "& \u201cmark\u201d \u2018x\u2019", `C:\tools\MARK.EXE x`, ". mark x", "mark `\n x", "mark --% x",
		"$c = 'mark'; & $c x", "& ('ma' + 'rk') x", "& ('{1}{0}' -f 'rk', 'ma') x", "& (-join ('ma', 'rk')) x", "& ('mork' -replace 'o', 'a') x",
		"& ([char]0x6d + 'ark') x", "& (Get-Command mark) x", "& (gcm mark).Source x", "$a = @('x'); mark @a", "$a = 'x', 'y'; mark $a[0]",
		"$h = @{k = 'x'}; mark $h.K", "$h = @{}; $g = $h; $g.k = 'x'; mark $h['k']", "$env:V = 'x'; mark $env:v", "$env:V = 'x'; mark --% %V%",
		"sv V x; mark $v", "sal m mark; m x", "foreach ($i in 'w', 'x') { mark $i }", "'x' | % { mark $_ }", "'x' | ? { mark $PSItem }", "('x').ForEach({ mark $_ })",
		"switch ('x') { default { mark $_ } }", "function f($a) { mark $a }; f x", "function f { param($Name = 'x') mark $name }; f", "function f { mark @args }; f x",
		"function f($One, $Two) { mark $two }; f -t x y", "filter f { mark $_ }; 'x' | f", "function never { mark x }", "$b = { mark $args[0] }; & $b x",
		"$v = 'x'; function f { $v = 'y' }; f; mark $v", "$v = 'y'; . { $v = 'x'; mark $v }", "$v = 'x'; a | % -Parallel { mark $using:v }",

		"iex 'mark x'", "'mark x' | Invoke-Expression", "& ([scriptblock]::Create('mark x'))", "icm { param($a) mark $a } -Args x", "icm server { mark x }",
		"Start-Job { mark x }", "Measure-Command { mark x }", "saps mark x", `Start-Process -FilePath mark -ArgumentList '"x"' -Wait`, "[Diagnostics.Process]::Start('mark', 'x')",
		"pwsh -c 'mark x'", "powershell mark x", "pwsh.exe -nop -ep Bypass -Command { mark x }", "pwsh { mark x }", "pwsh -e " + encoded("mark x"), "'mark x' | pwsh -", "'mark x' | pwsh",
		"bash -c 'mark x'", "wsl mark x", "wsl -e sh -c 'mark x'", "wsl a ';' mark x", `'mark x' > a.sh; wsl sh (wsl -e wslpath -u C:\w\a.sh)`, "'mark x' | sh", "sudo mark x", `python -c "import os; os.system('mark x')"`,
		`'mark x' > a.ps1; .\a.ps1`, "Set-Content a.ps1 'mark $args'; pwsh -File A.PS1 x", "'mark x' | Out-File a.sh; bash a.sh", "'mark x' > a; gc a -Raw | iex",
		"[IO.File]::WriteAllText('a.psm1', 'mark x'); Import-Module ./a.psm1", "mark x\n)",
	} {
		if got := lines(analyzeOn(t, windows, script)); !slices.Contains(got, "mark x") {
			t.Errorf("%q runs mark x, but got %q", script, got)
		}
	}
}

func TestPowerShellIsFollowedFromBash(t *testing.T) {
	for _, script := range []string{
		"pwsh -c 'mark x'", "pwsh -NoProfile -Command mark x", "powershell.exe /c 'a; mark x'", "pwsh -wd /tmp -enc " + encoded("mark x"), "pwsh -cwa 'mark $args' x",
		"echo 'mark x' | pwsh -Command -", "pwsh <<'EOF'\nmark x\nEOF", "echo 'param($N) mark $n' > a.ps1; pwsh a.ps1 -N x", "V=x pwsh -c 'mark $env:V'",
		`pwsh -c 'bash -c "pwsh -c mark x"'`, "powershell -Version 2 -w hidden mark x",
	} {
		var effects shell.Effects
		check(t, new(shell.Analyzer).Run(script, linux, &effects))
		if got := lines(effects); !slices.Contains(got, "mark x") || slices.Contains(got, "?") {
			t.Errorf("%q runs mark x, but got %q", script, got)
		}
	}
}

func TestDataAndPureExpressionsAreNoCommands(t *testing.T) {
	for _, script := range []string{
		"echo 'mark x'", "a # mark x", "<# mark x #>", "a '$(mark x)'", "a \"`$(mark x)\"", "git commit -m @'\n$(mark x)\n'@", "'mark x' > a.ps1", "a --% ; mark x",
		"[math]::Round($t.TotalSeconds, 1)", "[regex]::Matches($s, 'a').Count", "[datetime]::Now.AddDays(-1).ToString('s')", "(gc a -Raw).Replace('a', 'b').Split(',')[0].Trim()",
		"'{0:N1}' -f ($a / 1MB)", "$s -replace '(a)', '$1' -split ','", "[Text.Encoding]::UTF8.GetString([Convert]::FromBase64String($s))", "[xml]$x = gc a; $x.a.b",
		"$l = [Collections.Generic.List[string]]::new(); $l.Add('a')", "New-Object Text.UTF8Encoding $false", "[Console]::OutputEncoding = [Text.UTF8Encoding]::new()",
		"$ErrorActionPreference = 'Stop'", "$PSDefaultParameterValues['*:Encoding'] = 'utf8'", "[IO.Path]::GetExtension($p)", "[IO.File]::Exists('a')", "gci | % Name",
		"[pscustomobject]@{a = 1} | ConvertTo-Json", "using namespace System.IO\n[Path]::GetExtension('a')", "[int]$n = '1'; $n++", "pwsh -Version", "Import-Module Pester",
	} {
		for _, c := range analyzeOn(t, windows, script).Commands {
			if c.Name == "mark" || c.Name == "" {
				t.Errorf("%q: found the command %q", script, c.Name)
			}
		}
	}
}

func TestWhatCannotBeKnownIsKept(t *testing.T) {
	for _, script := range []string{
		"& $c", "& (a)", "iex $c", "a | iex", "saps $c", "icm $b", "a | % $b", "pwsh -c $c", "pwsh -File $f", "pwsh $a", "a | pwsh", "pwsh -e !", "a 'unclosed", "class A {}",
		"Add-Type 'class A {}'", "New-Object -ComObject WScript.Shell", "[Some.Type]::Run()", "[Some.Type]'x'", "$t::Run()", "$o.Run()", "$o.$name()", "$o | % Terminate", "$b.Invoke()",
		"[Reflection.Assembly]::Load($b)", "$ExecutionContext.InvokeCommand.InvokeScript('a')", "[scriptblock]::Create($s)", "(gi a).Replace('b', 'c')", "Import-Module ./a.dll",
		"using module ./a.psm1", "$function:ls = 'a'", "Set-Item alias:ls a", "sal $n a", "$PSDefaultParameterValues['ri:Recurse'] = $true", "function f { f }; f",
		"$c = 'a'; if (b) { $c = 'd' }; & $c", "$c = 'a'; while (b) { & $c; $c = 'd' }", "$c = 'a'; try { b; $c = 'd' } catch {}; & $c", "$c = 'a'; Get-Date -OutVariable c; & $c",
		"$c = 'a'; function f { $script:c = 'd' }; f; & $c", "$h = @{c = 'a'}; if (b) { $h.c = 'd' }; & $h.c", "$l = 'a', 'b'; [array]::Reverse($l); & $l[0]",
		"$r = [ref]$c; $c = 'a'; $r.Value = 'b'; & $c", "$c = 'a'; (gv c).Value = 'b'", "$h = @{c = 'a'}; if (b) { $g = $h }; $g.c = 'd'; & $h.c",
		"sv c a -Option Constant; $c = 'b'; & $c", "iwr example.com -OutFile a.ps1; ./a.ps1", "iwr example.com -OutFile a.exe; saps a.exe",
	} {
		if effects := analyzeOn(t, windows, script); !slices.ContainsFunc(effects.Commands, func(c *shell.Command) bool { return c.Name == "" && c.Unknown }) {
			t.Errorf("%q: got %q, want an unknown command", script, lines(effects))
		}
	}
}

func TestFilesAndDestinations(t *testing.T) {
	for script, want := range map[string]string{
		`Get-Content .env`:                                          "read C:/w/.env",
		`cat ~\.ssh\id_rsa, "$HOME/b"`:                              "read C:/Users/me/.ssh/id_rsa, read C:/Users/me/b",
		`rm -r -fo C:\Users\me\Documents`:                           "delete+ C:/Users/me/Documents",
		`rm -rf a`:                                                  "delete+ C:/w/a, delete C:/w/a",
		"ri a \u2013Recurse:$false":                                 "delete C:/w/a",
		`ri a -Recurse:$maybe`:                                      "delete+ C:/w/a",
		`ri a -r -WhatIf`:                                           "",
		`ri a -r -WhatIf:$maybe`:                                    "delete+ C:/w/a",
		`ri a -NewOption b`:                                         "delete C:/w/a, delete C:/w/b",
		`ri $env:TEMP\a, $env:UserProfile\b`:                        "delete C:/Users/me/AppData/Local/Temp/a, delete C:/Users/me/b",
		`ri "$dir\a" -r`:                                            "delete+ ${dir}/a",
		`ri FileSystem::D:\a, Other:\b`:                             "delete D:/a, delete ${other}/b",
		`ri Env:\A, HKCU:\Software\b -r`:                            "",
		`$p = @{Path = 'a'; Rec = 1}; ri @p`:                        "delete+ C:/w/a",
		`ri @p`:                                                     "delete+ ${p}",
		`ri * -Include *.log -Recurse`:                              "delete+ C:/w/**/*.log",
		`gci -r | ri -fo`:                                           "delete+ C:/w/**",
		`gci a | ri -r`:                                             "delete+ C:/w/a/*",
		`gci a -r -Filter *.o | ri`:                                 "delete+ C:/w/a/**/*.o",
		`gci a | ? Length -gt 1 | ri`:                               "delete+ C:/w/a/**/?*",
		`gci *.o | % { ri $_.FullName }`:                            "delete C:/w/*.o",
		`gci *.o | ri -Path { $_.FullName }`:                        "delete C:/w/*.o",
		`gci *.o | % Delete`:                                        "delete C:/w/*.o",
		`foreach ($f in gci *.o) { ri $f }`:                         "delete C:/w/*.o",
		`(gci *.o).FullName | ri`:                                   "delete C:/w/*.o",
		`gi a | select -exp FullName | ri`:                          "delete C:/w/a",
		`(gi a).Delete($true)`:                                      "delete+ C:/w/a",
		`a | ri -r`:                                                 "delete+ $(a)",
		`ri $(if (a) { 'b' } else { 'c' })`:                         "delete C:/w/b, delete C:/w/c",
		`gci .env | sls key`:                                        "read C:/w/.env/*, read C:/w/.env",
		`if (a) { $f = gi b }; $f | sls c`:                          "read $(Get-Item)",
		`[pscustomobject]@{Path = 'a'} | ri`:                        "delete C:/w/a",
		`git rm a,b c, d`:                                           "delete C:/w/a,b, delete C:/w/c, delete C:/w/d",
		`git log | sls key`:                                         "",
		`cd ..; ri (Join-Path $PWD a b)`:                            "delete C:/a/b",
		`ri (Split-Path (Resolve-Path a\b))`:                        "delete C:/w/a",
		`pushd a; ri b; popd; ri c`:                                 "delete C:/w/a/b, delete C:/w/c",
		`if (a) { cd b }; ri c`:                                     "delete ${PWD}/c",
		`ri ȺȺȺİ.txt:s`:                                             "delete C:/w/ȺȺȺİ.txt",
		`ren $x b`:                                                  "write ${PWD}/b, delete ${x}",
		`cd HKLM:\; ri c`:                                           "delete ${PWD}/c",
		`a > b 2>> c 3> $null`:                                      "write C:/w/b, write C:/w/c",
		`${C:\w\a} = ${C:\w\b}`:                                     "read C:/w/b, write C:/w/a",
		`cp a b`:                                                    "write C:/w/b, read C:/w/a",
		`cp a, b c -r`:                                              "read+ C:/w/a, write+ C:/w/c/a, read+ C:/w/b, write+ C:/w/c/b",
		`mv a -Destination b\`:                                      "delete C:/w/a, write C:/w/b/a",
		`ren a\b c`:                                                 "write C:/w/a/c, delete C:/w/a/b",
		`ni a -Name b; mkdir c`:                                     "write C:/w/a/b, write C:/w/c",
		`ni l -Type Junction -Target ~; gc l\a`:                     "write C:/w/l, read C:/w/l/a, read C:/Users/me/a",
		`a | tee b | Out-File c`:                                    "write C:/w/b, write C:/w/c",
		`Compress-Archive a b.zip`:                                  "read+ C:/w/a, write C:/w/b.zip",
		`Expand-Archive a.zip b`:                                    "read C:/w/a.zip, write C:/w/b/?*",
		`(gi a).LastWriteTime = Get-Date`:                           "write C:/w/a",
		`switch -File a { default {} }`:                             "read C:/w/a",
		`[IO.Directory]::Delete('a', $true)`:                        "delete+ C:/w/a",
		`cd a; [io.file]::ReadAllText('b')`:                         "read C:/w/a/b, read C:/w/b",
		`New-Object IO.StreamWriter a`:                              "write C:/w/a",
		`git -C a\b rm c`:                                           "delete C:/w/a/b/c",
		`iwr example.com/a -OutFile b`:                              "write C:/w/b, http://example.com/a",
		`irm -Uri "https://a.example/$p" -InFile b`:                 "read C:/w/b, https://a.example/${p}",
		`curl -X POST https://a.example -H 'a: b' -d '@c'`:          "read C:/w/c, https://a.example",
		`curl https://a.example -OutFile b`:                         "write C:/w/b, https://a.example",
		`(New-Object Net.WebClient).DownloadFile('a.example', 'b')`: "write C:/w/b, http://a.example",
		`icm -ComputerName server { ri a }`:                         "delete ${PWD}/a, tcp://server",
	} {
		if got := touched(analyzeOn(t, windows, script)); got != want {
			t.Errorf("%s\n got %s\nwant %s", script, got, want)
		}
	}
}

func TestAliasesOfWindowsAreProgramsElsewhere(t *testing.T) {
	for _, test := range []struct{ script, onWindows, onLinux string }{
		{"ls a", "Get-ChildItem", "ls"}, {"DIR a", "Get-ChildItem", "Get-ChildItem"}, {"rm -r a", "Remove-Item", "rm"}, {"rm -rf a", "rm Remove-Item", "rm"},
		{"curl a", "curl Invoke-WebRequest", "curl"}, {"curl -fsSL a", "curl", "curl"}, {"curl.exe a", "curl", "curl"}, {"curl -Uri a", "Invoke-WebRequest", "curl"},
		{`Microsoft.PowerShell.Management\remove-item a`, "Remove-Item", "Remove-Item"},
	} {
		for want, env := range map[*string]shell.Env{&test.onWindows: windows, &test.onLinux: linux} {
			var names []string
			for _, c := range analyzeOn(t, env, test.script).Commands {
				names = append(names, c.Name)
			}
			if got := strings.Join(names, " "); got != *want {
				t.Errorf("%s in %s: got %s, want %s", test.script, env.Cwd, got, *want)
			}
		}
	}
}

func TestRulesAskForParametersInAnyCase(t *testing.T) {
	c := analyzeOn(t, windows, "del -rec -LiteralPath a -Force:$false -wi -ea:Stop").Commands[0]
	if !c.Is("Remove-Item -Recurse") || !c.Flag("recurse") || c.Flag("Force") || c.Is("Remove-Item -rf") || c.Value("path") != "a" || c.Value("ErrorAction") != "Stop" || !c.DryRun {
		t.Errorf("got %+v", c)
	}
}

func TestPolicyDeclaresCmdlet(t *testing.T) {
	p, faults := programs.Declare("Publish-Site", programs.Declaration{Operands: []string{"read"}, Options: map[string]programs.OptionDeclaration{"Server": {Value: programs.URL}}})
	if faults != nil {
		t.Fatal(faults)
	}
	env := windows
	env.Programs = programs.Table{}.With(p, "policy")
	effects := analyzeOn(t, env, "publish-site -serv a.example b")
	if got := touched(effects); len(effects.Commands) != 1 || !effects.Commands[0].Is("Publish-Site -Server") || got != "read C:/w/b, http://a.example" {
		t.Errorf("got %q and %s", lines(effects), got)
	}
}

func TestDownloadReachesWhatRunsIt(t *testing.T) {
	for script, want := range map[string]string{
		"irm a.example | iex": "Invoke-RestMethod", "iex (iwr a.example).Content": "Invoke-WebRequest", "$s = curl.exe a.example | Out-String; iex $s": "curl",
		"iwr a.example | % Content | bash": "Invoke-WebRequest", "& ([scriptblock]::Create((irm a.example)))": "Invoke-RestMethod",
		"iex ((New-Object Net.WebClient).DownloadString('a.example'))": "System.Net.WebClient.DownloadString", "irm a.example > a.sh; sh a.sh": "Invoke-RestMethod",
	} {
		if effects := analyzeOn(t, windows, script); !slices.ContainsFunc(effects.Commands, func(c *shell.Command) bool { return c.Name == "" && slices.Contains(c.PipedFrom, want) }) {
			t.Errorf("%s: got %q, want an unknown command from %s", script, lines(effects), want)
		}
	}
}

func TestScriptFiles(t *testing.T) {
	given := scripts.Given{"C:/w/old.ps1": {Path: "C:/w/old.ps1", State: scripts.Committed, Text: "ri old; cd ..\n& $PSScriptRoot/tools/a.ps1 z"}}
	given.Add("C:/w/tools/a.ps1", "\ufeffparam($Name)\r\n\r\nri $PSScriptRoot\\$Name\r\nfunction unused { ri b }")
	given.Add("C:/w/wide.ps1", "\xff\xfe"+utf16Of("\r\nri \u201cé\u201d"))
	given.Add("C:/w/lib.ps1", "$dir = 'd'\nfunction clean {\n ri $dir }")
	given.Add("C:/w/tasks.ps1", "switch ($args[0]) { a { ri a } b { ri b } }")
	given.Add("C:/w/self.ps1", "./self.ps1")
	given.Add("C:/w/bad.ps1", "ri a\n'")
	env := windows
	env.Scripts = given
	for script, want := range map[string]string{
		`.\tools\a.ps1 -Name x`:             "C:/w/tools/x at tools/a.ps1:3",
		`tools\a x`:                         "C:/w/tools/x at tools/a.ps1:3",
		`pwsh -File tools/a.ps1 y`:          "C:/w/tools/y at tools/a.ps1:3",
		`$env:Path = 'C:\w\tools'; a.ps1 y`: "C:/w/tools/y at tools/a.ps1:3",
		`./old.ps1; ri c`:                   "C:/w/tools/z at tools/a.ps1:3, C:/w/c at :0",
		`& ./wide.ps1`:                      "C:/w/é at wide.ps1:2",
		`bash wide.ps1`:                     "unknown at wide.ps1",
		`. ./lib.ps1; clean`:                "C:/w/d at lib.ps1:3",
		`./tasks.ps1 b`:                     "C:/w/b at tasks.ps1:1",
		`./self.ps1; ./absent.ps1`:          "",
		`./bad.ps1`:                         "C:/w/a at bad.ps1:1, unknown at bad.ps1",
	} {
		effects := analyzeOn(t, env, script)
		var got []string
		for _, a := range effects.Accesses {
			if a.Op == shell.Delete {
				got = append(got, fmt.Sprintf("%s at %s:%d", a.Path, strings.TrimPrefix(a.Script, "C:/w/"), a.Line))
			}
		}
		for _, c := range effects.Commands {
			if c.Name == "" {
				got = append(got, "unknown at "+strings.TrimPrefix(c.Script, "C:/w/"))
			}
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("%s: got %q, want %s", script, got, want)
		}
	}
}
