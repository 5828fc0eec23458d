package install

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/tailscale/hujson"

	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/internal/host/settings"
)

// An eventHandler is the handler that one event should have.
type eventHandler struct {
	event   string
	handler settings.Handler
}

// A group is how hosts whose layout is not flat list handlers. Without a matcher it takes every tool.
type group struct {
	Hooks []settings.Handler `json:"hooks"`
}

// An edit makes a settings file hold exactly the wanted celgate hooks, which
// for an uninstall are none.
type edit struct {
	wanted []eventHandler
	binary string // counts as celgate, whatever its name
	flat   bool
	pin    settings.Pin // zero outside managed scope

	pluginSource string
}

// toHandler reads a decoded handler. One of an odd shape is somebody else's.
func toHandler(value any) (h settings.Handler) {
	if data, err := jsonval.Marshal(value); err != nil || jsonval.Unmarshal(data, &h) != nil {
		return settings.Handler{}
	}
	return h
}

func (e edit) owns(v hujson.Value) bool {
	decoded, err := decodeValue(v)
	return err == nil && toHandler(decoded).RunsCelgate(e.binary)
}

// json returns the new text, which is empty if nothing is left of the file.
func (e edit) json(text string) (string, error) {
	t, err := parseTree(text)
	if err != nil {
		return "", err
	}
	if len(e.wanted) > 0 {
		if err := e.add(t); err != nil {
			return "", err
		}
	}
	if !e.sweep(t) && len(e.wanted) == 0 {
		return text, nil
	}
	if len(e.wanted) == 0 && e.flat {
		removeAddedVersion(t)
	}
	if len(e.wanted) == 0 && e.onlyScaffolding(t) {
		return "", nil
	}
	return t.String(), nil
}

// addedVersion is how an install spells the version that it adds to somebody's file.
// To the host it is the number 1, and it tells an uninstall to take it out again.
const addedVersion = "1.0"

func addVersion(t *tree) {
	isNew, had := len(t.root.Members) == 0, member(t.root, "version") != nil
	if version := t.ensure(t.root, 1, "version", 1); !isNew && !had {
		version.Value = hujson.Literal(addedVersion)
	}
}

func removeAddedVersion(t *tree) {
	if version := member(t.root, "version"); version != nil {
		if literal, _ := version.Value.(hujson.Literal); string(literal) == addedVersion {
			deleteMember(t.root, "version")
		}
	}
}

func (e edit) add(t *tree) error {
	if e.flat {
		addVersion(t)
	}
	hooks, ok := t.ensure(t.root, 1, "hooks", struct{}{}).Value.(*hujson.Object)
	if !ok {
		return fmt.Errorf("%q is not an object", "hooks")
	}
	for _, w := range e.wanted {
		list, ok := t.ensure(hooks, 2, w.event, []any{}).Value.(*hujson.Array)
		if !ok {
			return fmt.Errorf("%q is not a list", "hooks."+w.event)
		}
		var entry any = group{[]settings.Handler{w.handler}}
		if e.flat {
			entry = w.handler
		}
		// An entry keeps its place: Codex remembers approvals by position.
		i := slices.IndexFunc(list.Elements, e.ownsEntry)
		if i < 0 {
			t.push(list, 3, entry)
		} else if fresh := t.render(entry, 3); !sameJSON(list.Elements[i], hujson.Value{Value: fresh}) {
			list.Elements[i].Value = fresh
		}
	}
	return e.setPin(t)
}

func sameJSON(a, b hujson.Value) bool {
	x, errX := decodeValue(a)
	y, errY := decodeValue(b)
	return errX == nil && errY == nil && reflect.DeepEqual(x, y)
}

// handlersOf returns a group's list of handlers, or nil if v is no group.
func handlersOf(v hujson.Value) *hujson.Array {
	if object, ok := v.Value.(*hujson.Object); ok && member(object, "hooks") != nil {
		list, _ := member(object, "hooks").Value.(*hujson.Array)
		return list
	}
	return nil
}

// ownsEntry reports whether an entry in an event's list runs celgate and nothing else.
func (e edit) ownsEntry(v hujson.Value) bool {
	if list := handlersOf(v); list != nil {
		foreign := func(v hujson.Value) bool { return !e.owns(v) }
		return len(list.Elements) > 0 && !slices.ContainsFunc(list.Elements, foreign)
	}
	return e.owns(v)
}

func (e edit) setPin(t *tree) error {
	object := t.root
	for i, key := range e.pin.Path {
		if i == len(e.pin.Path)-1 {
			t.ensure(object, i+1, key, e.pin.Value).Value = hujson.Bool(e.pin.Value)
			break
		}
		var ok bool
		if object, ok = t.ensure(object, i+1, key, struct{}{}).Value.(*hujson.Object); !ok {
			return fmt.Errorf("%q is not an object", key)
		}
	}
	return nil
}

// sweep removes the celgate hooks that are not wanted, and the lists that
// this leaves empty. It reports whether there were any.
func (e edit) sweep(t *tree) (swept bool) {
	value := member(t.root, "hooks")
	if value == nil {
		return false
	}
	hooks, ok := value.Value.(*hujson.Object)
	if !ok {
		return false
	}
	for _, m := range slices.Clone(hooks.Members) {
		list, ok := m.Value.Value.(*hujson.Array)
		if !ok || !e.sweepEvent(nameOf(m), list) {
			continue
		}
		if swept = true; len(list.Elements) == 0 && list.AfterExtra.IsStandard() {
			deleteMember(hooks, nameOf(m))
		}
	}
	if swept && len(hooks.Members) == 0 && hooks.AfterExtra.IsStandard() {
		deleteMember(t.root, "hooks")
	}
	return swept
}

func (e edit) sweepEvent(event string, list *hujson.Array) (swept bool) {
	keep := -1
	if slices.ContainsFunc(e.wanted, func(w eventHandler) bool { return w.event == event }) {
		keep = slices.IndexFunc(list.Elements, e.ownsEntry)
	}
	for i, entry := range slices.Backward(list.Elements) {
		switch shared := handlersOf(entry); {
		case i == keep:
		case e.ownsEntry(entry):
			deleteElement(list, i)
			swept = true
		case shared != nil:
			for j, handler := range slices.Backward(shared.Elements) {
				if e.owns(handler) {
					deleteElement(shared, j)
					swept = true
				}
			}
		}
	}
	return swept
}

// onlyScaffolding reports whether the file holds no more than what an install
// adds beside the hooks. Otherwise a pin stays: it may have been there before.
func (e edit) onlyScaffolding(t *tree) bool {
	scaffolding, _ := parseTree("")
	if e.flat && member(t.root, "version") != nil {
		scaffolding.ensure(scaffolding.root, 1, "version", 1)
	}
	return e.setPin(scaffolding) == nil && t.value.IsStandard() && sameJSON(t.value, scaffolding.value)
}
