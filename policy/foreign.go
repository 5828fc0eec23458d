package policy

import (
	"cmp"
	"fmt"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/celgate/celgate/internal/encoding/configtree"
	"github.com/celgate/celgate/internal/text/suggest"
)

// A dialect is a format of hook file.
type dialect string

const (
	native       dialect = ""
	zeph         dialect = "Zeph"
	atomCode     dialect = "AtomCode"
	atomCodeTOML dialect = "AtomCode's hooks.toml"
	aiMemory     dialect = "ai-memory"
	claude       dialect = "Claude Code"
)

// recognise tells a file's dialect. Other systems ignore keys that they do not
// know, so any doubt is settled for the native format, which ignores nothing.
func recognise(name, place string, root *configtree.Node) dialect {
	hooks, owner := root.Get("hooks"), cmp.Or(hostAt(name), hostAt(place))
	syntax, known := configtree.SyntaxOf(name)
	mayBeJSON := syntax == configtree.JSON || !known
	switch {
	case root.Kind != configtree.Map || hasAny(root, "use", "recommended", "params", "variables", "events", "wrappers", "programs", "secrets"),
		hasAny(root.Get("log"), logKeys...):
		return native
	case syntax == configtree.TOML && isCodexConfig(owner, root):
		return codexTOML
	case hasAny(root, "mcp_servers"): // which Codex has too
		return native
	case syntax == configtree.TOML && hooks == nil && root.Get("hook").Is(configtree.List):
		return aiMemory
	case hooks == nil && slices.ContainsFunc(root.Keys, looksLikeHooks) && (!mayBeJSON || !hasClaudeSettingsKey(root)):
		return native
	case syntax == configtree.FrontMatter && isClaudeAgent(place, hooks):
		return claude
	case syntax == configtree.FrontMatter && !hooks.Is(configtree.List), syntax == configtree.TOML && isZephConfig(root):
		return zeph
	case syntax == configtree.TOML && isAtomCodeTOML(root):
		return atomCodeTOML
	case mayBeJSON:
		return recogniseJSON(name, owner, root)
	}
	return native
}

// recogniseJSON tells apart the formats that are written in JSON. The owner is the host in whose directory the file lies.
func recogniseJSON(name string, owner dialect, root *configtree.Node) dialect {
	switch syntax, _ := configtree.SyntaxOf(name); {
	case isGeminiSettings(owner, root):
		return gemini
	case flatHookFormat(owner, root) != native:
		return flatHookFormat(owner, root)
	case isClaudeSettings(root):
		return claude
	case syntax == configtree.JSON && isAtomCodeJSON(root):
		return atomCode
	case isMeantAsClaudeSettings(name, owner, root):
		return claude
	}
	return native
}

func hasOnlyNativeKeys(root *configtree.Node) bool {
	return !slices.ContainsFunc(root.Keys, func(key *configtree.Node) bool { return !slices.Contains(fileKeys, key.Text) })
}

func looksLikeHooks(key *configtree.Node) bool {
	return suggest.Nearest(key.Text, []string{"hooks"}) != "" && key.Text != "tools"
}

func hasAny(n *configtree.Node, keys ...string) bool {
	return slices.ContainsFunc(keys, func(key string) bool { return n.Get(key) != nil })
}

// some reports whether any item of a list or value of a map passes a test.
func some(n *configtree.Node, test func(*configtree.Node) bool) bool {
	return n != nil && slices.ContainsFunc(n.Items, test)
}

// A lowering turns one foreign file into ordinary hooks.
type lowering struct {
	*loader
	dialect dialect
	file    File
	counts  map[string]int // of the hooks named after each event
}

func (l *loader) lower(d dialect, name string, root *configtree.Node) File {
	w := lowering{loader: l, dialect: d, file: File{Name: name, Origin: Origin{node: root.New(configtree.Map, "")}}, counts: map[string]int{}}
	firstFault := len(l.faults)
	switch d {
	case zeph:
		w.zeph(root)
	case atomCode:
		w.atomCode(root)
	case atomCodeTOML:
		w.atomCodeTOML(root)
	case aiMemory:
		w.aiMemory(root)
	case claude:
		w.claude(root)
	default:
		w.refuseOtherHost(root)
		return w.file
	}
	// The format was inferred, and a fault makes sense only to a reader who knows which it is.
	for i := firstFault; i < len(l.faults); i++ {
		l.faults[i].Message += fmt.Sprintf(" (this file is in the format of %s)", d)
	}
	return w.file
}

// A draft is a hook being lowered, with a native hook's origins.
type draft struct {
	Hook
	before int // the count of failures when it was begun
}

// beginHook starts a hook that was written at n. Like its own system, it fails open.
func (w *lowering) beginHook(n *configtree.Node, protocol Protocol) *draft {
	h := &draft{Hook{Protocol: protocol, OnError: OnErrorContinue, Lenient: true, Origin: Origin{node: n.New(configtree.Map, "")}}, w.failures}
	if n.Kind != configtree.Map {
		w.mistyped(n, "a hook", "a map", "")
	}
	h.If = w.condition(h.setOrigin("if", n.Get("if")))
	return h
}

// setOrigin records that the native field key was written at n, and returns n.
func (h *draft) setOrigin(key string, n *configtree.Node) *configtree.Node {
	if origin := h.Origin.node; n != nil {
		if i := slices.IndexFunc(origin.Keys, func(k *configtree.Node) bool { return k.Text == key }); i >= 0 {
			origin.Items[i] = n
		} else {
			origin.Add(n.New(configtree.String, key), n)
		}
	}
	return n
}

// setDerivedOrigin is setOrigin for a field whose text differs from what was written.
func (h *draft) setDerivedOrigin(key string, n *configtree.Node) {
	if n != nil {
		h.setOrigin(key, n.New(configtree.String, ""))
	}
}

// addCondition narrows the hook by a CEL condition that was derived from n.
func (h *draft) addCondition(condition string, n *configtree.Node) {
	key, token, isFilter := strings.Cut(h.If, ":")
	switch isFilter = isFilter && isName(key, ""); {
	case h.If == "":
		h.If = condition
		h.setDerivedOrigin("if", n)
	case isFilter && key == "tool" && token != "":
		h.If = "tool.contains(" + strconv.Quote(token) + ") && " + condition
		h.setDerivedOrigin("if", h.Origin.node.Get("if"))
	case isFilter || strings.TrimSpace(h.If) == "":
		// It is false already, and compiling says why.
	default:
		if strings.Contains(h.If, "//") {
			h.If += "\n" // ends a comment
		}
		h.If = "(" + h.If + ") && " + condition
		h.setOrigin("if", h.Origin.node.Get("if").Bracketed())
	}
}

// neverFire keeps a hook in the list, where it can be seen, but stops it from firing.
func (h *draft) neverFire() { h.If, h.LenientIf = "false", false }

// add keeps a hook, unless it had a fault.
func (w *lowering) add(h *draft) {
	if w.failures == h.before {
		w.file.Hooks = append(w.file.Hooks, h.Hook)
	}
}

// groupHandlers returns the hooks of a matcher group. Each after the first repeats
// the matcher, which counts towards the size limit as an alias does.
func (w *lowering) groupHandlers(group *configtree.Node) []*configtree.Node {
	hooks := w.list(w.need(group, "a matcher group", "hooks"), "hooks")
	if matcher := group.Get("matcher"); matcher != nil && len(hooks) > 1 && !w.charge(w.file.Name, (len(hooks)-1)*len(matcher.Text), 0) {
		return nil
	}
	return hooks
}

// nextHookName returns a name for the next hook of an event.
func (w *lowering) nextHookName(event string) string {
	w.counts[event]++
	return fmt.Sprintf("%s-%d", event, w.counts[event])
}

func (w *lowering) declare(event string, deadline time.Duration) {
	if w.file.Events == nil {
		w.file.Events = map[string]EventSpec{}
	}
	w.file.Events[event] = EventSpec{Deadline: deadline}
}

// checkForeignKeys checks the keys of a map in which the other system ignores unknown
// ones. Those get a warning, but a key that would change a decision in a native
// hook, and a mistyped `if`, are faults.
func (w *lowering) checkForeignKeys(n *configtree.Node, what string, known ...string) {
	for key := range w.entries(n, what) {
		switch name := key.Text; {
		case slices.Contains(known, name):
		case slices.Contains([]string{"deny", "ask", "allow", "context", "modify", "daemon", "callback", "on_error", "protocol", "if"}, name):
			w.fail(key, "celgate convert prints this file in the native format, where hooks is a list",
				"%q has no meaning in %s", name, what)
		default:
			w.warn(key, cmp.Or(suggest.Hint(name, known), synonymHint(name, known)), "%s ignores the key %q in %s", w.dialect, name, what)
		}
	}
}

// nilIfNull reads a null as an absent value.
func nilIfNull(n *configtree.Node) *configtree.Node {
	if n.Is(configtree.Null) {
		return nil
	}
	return n
}

// timeout reads a number of units. Zero expires at once, as in the other systems.
func (w *lowering) timeout(h *draft, n *configtree.Node, what string, unit, standard time.Duration) {
	if h.Timeout = standard; h.setOrigin("timeout", nilIfNull(n)) == nil {
		return
	}
	if n.Kind != configtree.Number {
		w.mistyped(n, what, "a number", "")
		return
	}
	count, _ := w.number(n).Float64() // out of range is infinite, which is cut below
	if count < 0 {
		w.fail(n, "", "%s cannot be negative", what)
	} else if count == 0 {
		w.warn(n, "remove it for the default", "%s is 0, so the hook always times out", what)
	}
	h.Timeout = max(time.Duration(min(count*float64(unit), math.MaxInt64/2)), 1)
}

// pathBesideFile returns the path of something that is named relative to the file.
func (w *lowering) pathBesideFile(name string, at *configtree.Node) string {
	resolved, err := w.store.onDisk(name, cmp.Or(w.file.Name, "."))
	if err != nil {
		w.fail(at, "", "%v", err)
	}
	return resolved
}

// slashedFilePath returns the file's path, as far as it is known, with forward slashes.
func (w *lowering) slashedFilePath(at *configtree.Node) string {
	base := path.Base(strings.ReplaceAll(w.file.Name, `\`, "/"))
	return strings.ReplaceAll(w.pathBesideFile("./"+base, at), `\`, "/")
}

// isName reports whether text is ASCII letters, digits, underscores and the extra characters.
func isName(text, extra string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool {
		return r != '_' && (r < '0' || r > '9') && (r|0x20 < 'a' || r|0x20 > 'z') && !strings.ContainsRune(extra, r)
	})
}

// mapStrings returns a JSON value with each string in it changed.
func mapStrings(value any, change func(string) string) any {
	switch value := value.(type) {
	case string:
		return change(value)
	case []any:
		for i := range value {
			value[i] = mapStrings(value[i], change)
		}
	case map[string]any:
		for key := range value {
			value[key] = mapStrings(value[key], change)
		}
	}
	return value
}

// escapeTemplates keeps text from being read as a template.
func escapeTemplates(text string) string { return strings.ReplaceAll(text, "${{", "${{ '${{' }}") }
