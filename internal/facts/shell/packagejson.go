package shell

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/celgate/celgate/internal/facts/programs"
	"github.com/celgate/celgate/internal/facts/scripts"
)

const installScripts = "preinstall install postinstall prepublish preprepare prepare postprepare"

// lifecycles are the scripts that a subcommand of npm and its kin runs unasked.
var lifecycles = [...]struct{ subcommands, scripts string }{
	{"install ci rebuild", installScripts},
	{"install-test install-ci-test", installScripts + " pretest test posttest"},
	{"restart", "prerestart restart prestop stop poststop prestart start poststart postrestart"},
	{"pack", "prepack prepare postpack"},
	{"publish", "prepublishOnly prepack prepare postpack publish postpublish"},
}

// packageScripts follows the scripts of package.json that npm, pnpm, yarn or bun would run.
func (a *Analyzer) packageScripts(c *Command, sc scope) {
	// After a script's name, only npm takes a help flag for itself: the others run the script with it.
	if c.asksForHelp() && (c.Name == "npm" || len(c.operands) == 0 || c.Subcommand() == "install") {
		return
	}
	words := c.operands
	switch {
	case c.Subcommand() == "run":
		words = words[1:]
	case len(words) == 0 && c.Name == "yarn":
		words = []string{"install"}
	}
	if len(words) == 0 {
		return
	}
	if c.entry.Program.Name == "run-s" { // each operand is a script, or a pattern for some
		for i, word := range words {
			c.Unknown = c.Unknown || strings.Contains(word, "*")
			a.runPackageScript(c, a.cwd, words[i:i+1], sc)
		}
		return
	}
	dir := a.cwd
	// Which packages of a workspace are meant cannot be told, unless one is named by its directory.
	if member := c.value("workspace") + c.value("filter"); member != "" || c.Flag("workspaces") || c.Flag("recursive") || hasWord("workspace workspaces", words[0]) {
		c.Unknown = c.Unknown || a.env.Scripts != nil
		dir = a.env.Clean(a.absolute(member))
	}
	a.runPackageScript(c, dir, words, sc)
	// What is no script may be a program. Simple ones, such as link and patch, share their names with subcommands.
	if _, entry := identify(words[0]); c.Name != "npm" && (entry.Program.Behavior == programs.Interpreter || entry.Program.Commands != nil) {
		defer a.restore(a.save())
		a.run(append(words[:1:1], c.scriptArguments(words)...), sc.wrappedBy(c.Name))
	}
}

// runPackageScript runs the script that the first word names, with the others as its arguments.
func (a *Analyzer) runPackageScript(c *Command, dir string, words []string, sc scope) {
	file, dir := a.nearestRunnerFile(c, dir, sc, "package.json")
	if file.State == scripts.Absent || file.State == scripts.Exempt {
		return
	}
	sc = sc.wrappedBy(c.Name)
	var defined map[string]packageScript
	var err error
	a.at(placeIn(file, 1, ""), sc, func() {
		if a.spend(len(file.Text)) {
			defined, err = parsePackageScripts(file.Text)
		}
	})
	if err != nil || hasHole(words[0]) {
		a.unknownScript(file, 1, sc)
		return
	}
	for _, name := range c.scriptsRunFor(words[0]) {
		script, ok := defined[name]
		if !ok {
			continue
		}
		if name == words[0] {
			script.text += Quote(c.scriptArguments(words)...)
		}
		a.at(placeIn(file, script.line, ""), sc, func() {
			a.inNewShell(c, []string{"sh"}, func() {
				a.chdir(dir)
				a.runInSameShell(script.text, sc)
			})
		})
	}
}

// scriptsRunFor returns the names of the scripts that run when one is asked for, in order.
func (c *Command) scriptsRunFor(name string) []string {
	o := c.find("ignore-scripts")
	ignored := o != nil && !o.doubtful && o.value != "false"
	for _, lifecycle := range lifecycles {
		if c.Subcommand() != "run" && hasWord(lifecycle.subcommands, name) {
			if ignored {
				return nil
			}
			return strings.Fields(lifecycle.scripts)
		}
	}
	if ignored {
		return []string{name}
	}
	return []string{"pre" + name, name, "post" + name}
}

// scriptArguments returns what is added to the text of the script that the first of
// the operands names. Only npm keeps the options before "--" for itself.
func (c *Command) scriptArguments(operands []string) []string {
	at := slices.Index(c.words, operands[0])
	if c.Name == "npm" || c.entry.Program.Name == "run-s" || c.operandsBeforeDashes >= 0 || at < 0 {
		return operands[1:]
	}
	return c.words[at+1:]
}

type packageScript struct {
	text string
	line int
}

var errNoObject = errors.New("not a JSON object")

// parsePackageScripts returns the scripts of a package.json, by name.
func parsePackageScripts(text string) (map[string]packageScript, error) {
	text = strings.TrimPrefix(text, "\ufeff")
	if strings.TrimSpace(text) == "" {
		return nil, nil
	}
	decoder, defined := json.NewDecoder(strings.NewReader(text)), map[string]packageScript{}
	line, counted := 1, 0
	err := eachMember(decoder, func(key string) error {
		if key != "scripts" {
			return decoder.Decode(new(json.RawMessage))
		}
		return eachMember(decoder, func(name string) error {
			offset := int(decoder.InputOffset())
			line, counted = line+strings.Count(text[counted:offset], "\n"), offset
			var value any
			err := decoder.Decode(&value)
			if script, ok := value.(string); ok {
				defined[name] = packageScript{script, line}
			}
			return err
		})
	})
	return defined, err
}

// eachMember reads an object. For each key it calls read, which must consume the value.
func eachMember(decoder *json.Decoder, read func(key string) error) error {
	if open, err := decoder.Token(); err != nil || open != json.Delim('{') {
		return errNoObject
	}
	for decoder.More() {
		token, err := decoder.Token()
		if key, ok := token.(string); ok {
			err = read(key)
		}
		if err != nil {
			return err
		}
	}
	_, err := decoder.Token()
	return err
}
