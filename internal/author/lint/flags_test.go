package lint

import (
	"strings"
	"testing"
)

const declared = `
programs:
  deployctl:
    options: {env: {aliases: [e], value: text}, force: {aliases: [f]}}
    commands:
      upload: {aliases: [up], flags: [q, quiet], operands: [url, read...]}
      status: {flags: [watch]}
  git: {flags: [corp]}
`

func TestFlagsAndSubcommands(t *testing.T) {
	const flag, subcommand = codeUnknownFlag, codeUnknownSubcommand
	for test, want := range map[string]string{
		`c.is("deployctl") && c.flag("forse")`:                         flag,
		`c.value("region") == "x" && c.name == "deployctl"`:            flag,
		`c.name in ["deployctl"] && (c.unknown || !c.flag("x"))`:       flag,
		`c.is("deployctl upload") && c.flag("watch")`:                  flag,
		`c.is("deployctl") && (c.is("deployctl up") || c.unknown)`:     subcommand,
		`c.is(["ls", "deployctl upload --evn=prod"])`:                  flag,
		`c.is("deployctl upload -fx")`:                                 flag,
		`c.is("deployctl uplaod --force")`:                             subcommand,
		`c.is("git push") && c.flag("froce")`:                          flag,
		`c.is("git push --dry_run")`:                                   flag,
		`c.is("deployctl") && c.flag("watch") && c.flag("--no-force")`: "",
		`c.is("deployctl upload -fq --env=prod --help")`:               "",
		`c.is("deployctl rollback --hard")`:                            "",
		`c.is("deployctl") || c.flag("forse")`:                         "",
		`!c.is("deployctl") && c.flag("forse")`:                        "",
		`(c.is("deployctl") || c.is("other")) && c.flag("forse")`:      "",
		`c.is("deployctl") && commands.exists(d, d.flag("forse"))`:     "",
		`c.is("deployctl") && commands.exists(c, c.flag("forse"))`:     "",
		`c.is("git push") && c.flag("corp") && c.flag("unheard-of")`:   "",
	} {
		expect(t, declared+"hooks:\n"+hookText("deny: No.", "", "commands.exists(c, "+test+")"), want)
	}
}

func TestUnknownFlagIsPlacedInItsVariable(t *testing.T) {
	text := declared + "variables:\n  sent: files.exists(f, f.by('deployctl upload --forse'))\nhooks:\n" + hookText("deny: No.", "", "vars.sent")
	found := check(t, text)
	if len(found) != 1 || !strings.Contains(found[0].Text, "sent:") || found[0].Hint != `did you mean "force"?` {
		t.Errorf("got %+v", found)
	}
}
