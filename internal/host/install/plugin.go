package install

import (
	_ "embed" // for the plugin
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/internal/host"
	"github.com/celgate/celgate/internal/host/settings"
)

// pluginCore is the part of a plugin that every host shares.
//
//go:embed plugin.js
var pluginCore string

// A plugin starts with a heading, which marks the file as ours, and the handler.
// That is JSON, so no path can become code.
const (
	pluginMark    = "// celgate plugin, format "
	pluginHeading = pluginMark + "1. Written by `celgate install`, removed by `celgate uninstall`. Do not edit."
	handlerStart  = "const handler = "
)

func renderPlugin(source string, h settings.Handler) string {
	return pluginHeading + "\n" + handlerStart + jsonval.Text(h) + ";\n\n" + withUnixLines(pluginCore+"\n"+source)
}

// withUnixLines undoes what git may do to a file on Windows.
func withUnixLines(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

func isPlugin(text string) bool { return strings.Contains(text, pluginMark) }

// plugin returns the new text of a plugin's file, which is empty if the file is to go.
func (e edit) plugin(text string) (string, error) {
	foreign := strings.TrimSpace(text) != "" && !isPlugin(text)
	switch {
	case len(e.wanted) == 0 && isPlugin(text):
		return "", nil
	case len(e.wanted) == 0:
		return text, nil
	case foreign:
		return "", errors.New("it is not celgate's plugin. Move it away, and install again")
	}
	if fresh := renderPlugin(e.pluginSource, e.wanted[0].handler); fresh != withUnixLines(text) {
		return fresh, nil
	}
	return text, nil
}

// inspectPlugin finds the one handler that a plugin runs on all the host's events.
func inspectPlugin(s *settings.File, text string, h *host.Host, binary string) {
	if !isPlugin(text) {
		return
	}
	var handler settings.Handler
	_, rest, _ := strings.Cut(withUnixLines(text), "\n"+handlerStart)
	data, _, _ := strings.Cut(rest, ";\n")
	if jsonval.Unmarshal([]byte(data), &handler) != nil || len(handler.Args) == 0 {
		s.Err = errors.New("it no longer says how to start celgate: run `celgate install`")
		return
	}
	s.Altered = withUnixLines(text) != renderPlugin(h.Settings.Plugin.Source, handler)
	if handler.RunsCelgate(binary) {
		for _, e := range h.Events {
			s.Hooks = append(s.Hooks, settings.Hook{Handler: handler, Event: e.Name})
		}
	}
}

// listEntry is how a settings file beside a plugin names it.
func listEntry(plugin string) string { return "./" + filepath.Base(plugin) }

// Unlisted says which setting has to name a plugin for the host to load it, and does not. Otherwise it returns "".
func Unlisted(h *host.Host, all settings.Files, own *settings.File) string {
	list := h.Settings.Plugin.ManagedList
	if list.File == "" || own.Scope != settings.Managed {
		return ""
	}
	for _, file := range all.In(settings.Managed) {
		if entries, _ := file.Get(list.Key).([]any); slices.Contains(entries, any(listEntry(own.Path))) {
			return ""
		}
	}
	return fmt.Sprintf("%s does not list it under %s", filepath.Join(filepath.Dir(own.Path), list.File), list.Key)
}

// setListed returns a JSON file in which the list under key has the entry, or does
// not have it. The text is empty if nothing is left of the file.
func setListed(text, key, entry string, listed bool) (string, error) {
	t, err := parseTree(text)
	if err != nil {
		return "", err
	}
	list, ok := t.ensure(t.root, 1, key, []any{}).Value.(*hujson.Array)
	if !ok {
		return "", fmt.Errorf("%q is not a list", key)
	}
	i := slices.IndexFunc(list.Elements, func(v hujson.Value) bool { return sameJSON(v, hujson.Value{Value: hujson.String(entry)}) })
	switch {
	case listed == (i >= 0):
		return text, nil
	case listed:
		t.push(list, 2, entry)
		return t.String(), nil
	}
	if deleteElement(list, i); len(list.Elements) == 0 && list.AfterExtra.IsStandard() {
		deleteMember(t.root, key)
	}
	if len(t.root.Members) == 0 && t.value.IsStandard() {
		return "", nil
	}
	return t.String(), nil
}
