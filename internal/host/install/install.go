// Package install puts celgate into the settings of the agents that call it,
// and takes it out again.
//
// [Machine.Install] and [Machine.Uninstall] only work out a [Change], which can
// be shown or applied. Nothing but celgate's own hooks is changed, and a file
// that cannot be understood is not changed at all.
package install

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"

	"github.com/celgate/celgate/internal/events"
	"github.com/celgate/celgate/internal/host"
	"github.com/celgate/celgate/internal/host/settings"
	"github.com/celgate/celgate/internal/text/term"
)

// Options say what the hook runs, and where it is written.
type Options struct {
	Scope    settings.Scope
	Binary   string   // the celgate program, as the host is to start it
	Policies []string // none means the layers
}

func (o Options) check() error {
	for _, word := range append([]string{o.Binary}, o.Policies...) {
		if !utf8.ValidString(word) || strings.ContainsFunc(word, unicode.IsControl) {
			return fmt.Errorf("the path %q cannot be written into a command line", word)
		}
	}
	return nil
}

// command returns the hook for one event.
func (o Options) command(goos string, h *host.Host, e host.Event) settings.Command {
	traits, _ := events.Lookup(e.Ours)
	return settings.Command{
		Program: o.Binary, Host: h.Name, Policies: o.Policies,
		Event: e.Name, Guards: traits.Gate || traits.Output, Windows: goos == "windows",
	}
}

// A Change is what one settings file needs.
type Change struct {
	Path string

	// Notes say what is left for a person to do or to know.
	Notes []string

	scope settings.Scope
	file  *file
	text  string
	write bool

	keepEncoding bool // otherwise the file becomes plain UTF-8

	listing *Change // of the file that has to name a plugin, or nil
}

// Install works out the change that makes a host call celgate on every event that it can.
func (m Machine) Install(h *host.Host, o Options) (*Change, error) {
	if err := o.check(); err != nil {
		return nil, err
	}
	var wanted []eventHandler
	for _, e := range h.Events {
		wanted = append(wanted, eventHandler{e.Name, h.Settings.Handler(o.command(m.OS, h, e))})
	}
	c, err := m.change(h, o, wanted)
	if err != nil {
		return nil, err
	}
	if !c.file.plain() {
		c.write = true
		c.Notes = append(c.Notes, "The file is saved as UTF-8 without a byte order mark, which every host reads.")
	}
	for _, old := range cmp.Or(inspect(h, c.Path, o.Binary), &settings.File{}).Hooks {
		line := commandText(old.Handler)
		ours := slices.ContainsFunc(m.Written(h, old), func(w settings.Handler) bool { return line == commandText(w) })
		if old.Event == h.Events[0].Name && !old.CallsServer() && (!ours || !slices.Equal(old.Flag("--policy", "-p"), o.Policies)) {
			c.Notes = append(c.Notes, "This replaces the command: "+term.Safe(line))
		}
	}
	for _, note := range h.Settings.Notes {
		if slices.Contains(note.Scopes, o.Scope) {
			c.Notes = append(c.Notes, note.Text)
		}
	}
	return c, nil
}

func commandText(h settings.Handler) string {
	return strings.Join(append([]string{cmp.Or(h.Command, h.Bash)}, h.Args...), " ")
}

// Uninstall works out the change that removes every celgate hook from a scope.
func (m Machine) Uninstall(h *host.Host, o Options) (*Change, error) {
	c, err := m.change(h, o, nil)
	if err != nil {
		return nil, err
	}
	if pin := h.Settings.Pin; c.write && o.Scope == settings.Managed && !c.file.isTOML() && pin.Path != nil {
		if rest, _ := decodeJSON(c.text); settings.Lookup(rest, pin.Path...) == pin.Value {
			c.Notes = append(c.Notes, fmt.Sprintf("%s stays %t, since other hooks may rely on it.", pin, pin.Value))
		}
	}
	return c, nil
}

func (m Machine) change(h *host.Host, o Options, wanted []eventHandler) (*Change, error) {
	path, err := m.Path(h, o.Scope)
	if err != nil {
		return nil, err
	}
	l := h.Settings
	e := edit{wanted: wanted, binary: o.Binary, flat: l.Flat, pluginSource: l.Plugin.Source}
	if o.Scope == settings.Managed {
		e.pin = l.Pin
	}
	rewrite := e.json
	switch {
	case l.IsPlugin():
		rewrite = e.plugin
	case l.HookTables:
		rewrite = e.hookTables
	case filepath.Ext(path) == ".toml":
		rewrite = e.toml
	}
	c, err := m.prepare(path, o.Scope, rewrite)
	if list := l.Plugin.ManagedList; err == nil && o.Scope == settings.Managed && list.File != "" && (c.write || wanted != nil) {
		c.listing, err = m.prepare(filepath.Join(filepath.Dir(path), list.File), o.Scope, func(text string) (string, error) {
			return setListed(text, list.Key, listEntry(path), wanted != nil)
		})
	}
	return c, err
}

// prepare works out the change that gives a file the text that rewrite makes of it.
func (m Machine) prepare(path string, scope settings.Scope, rewrite func(text string) (string, error)) (_ *Change, err error) {
	c := &Change{Path: path, scope: scope}
	if boundary := m.boundary(scope); boundary != "" {
		err = checkWithin(boundary, path)
	}
	if err == nil {
		c.file, err = readFile(path)
	}
	if err == nil {
		c.text, err = rewrite(c.file.text)
	}
	if err != nil {
		return nil, fmt.Errorf("%s is left alone: %w", path, err)
	}
	c.write = c.text != c.file.text
	return c, nil
}

// Needed reports whether a file is not yet as it should be.
func (c *Change) Needed() bool { return c.write || c.listing != nil && c.listing.write }

// Diff returns the change as a unified diff.
func (c *Change) Diff() string {
	diff := udiff.Unified(c.Path, c.Path, c.file.text, c.text)
	if c.listing != nil {
		diff += c.listing.Diff()
	}
	return diff
}

// Apply makes the change to each file, wholly or not at all.
func (c *Change) Apply() error {
	if err := c.save(); err != nil || c.listing == nil {
		return err
	}
	return c.listing.save()
}

func (c *Change) save() error {
	if !c.write {
		return nil
	}
	text := c.text
	if c.keepEncoding {
		text = c.file.encode(text)
	}
	err := c.file.replace(text, c.scope)
	switch {
	case err == nil:
		return nil
	case errors.Is(err, fs.ErrPermission) && c.scope == settings.Managed:
		return fmt.Errorf("cannot write %s: %w: managed scope needs an administrator, or --root", c.Path, withoutPath(err))
	}
	return fmt.Errorf("cannot write %s: %w", c.Path, withoutPath(err))
}
