package install

import (
	"testing"

	"github.com/celgate/celgate/internal/host"
)

// Whatever a settings file holds, an edit either refuses it or is stable and can be undone.
func FuzzEdit(f *testing.F) {
	f.Add(`{"a": 1, /* b */ "hooks": {"Stop": [{"hooks": [{"command": "celgate hook"}, {"command": "x"},]}]}}`)
	f.Add("# mine\r\nfeatures.hooks = false\r\n[[hooks.Stop]]\r\nmatcher = '''\n[features]'''\r\n")
	f.Fuzz(func(t *testing.T, text string) {
		for name, apply := range map[string]func(edit, string) (string, error){"claude": edit.json, "cursor": edit.json, "codex": edit.toml} {
			h, _ := host.Named(name)
			o, l := Options{Binary: "celgate"}, h.Settings
			remove := edit{binary: o.Binary, flat: l.Flat, pin: l.Pin}
			add := remove
			for _, e := range h.Events[:2] {
				add.wanted = append(add.wanted, eventHandler{e.Name, l.Handler(o.command("linux", h, e))})
			}
			installed, err := apply(add, text)
			if err != nil {
				continue
			}
			if again, err := apply(add, installed); err != nil || again != installed {
				t.Errorf("%s: a second install gave %q, %v after %q", name, again, err, installed)
			}
			if removed, err := apply(remove, installed); err != nil || removed == installed {
				t.Errorf("%s: uninstalling %q gave %q, %v", name, installed, removed, err)
			}
		}
	})
}
