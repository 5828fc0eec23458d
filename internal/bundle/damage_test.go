//go:build unix

package bundle

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/celgate/celgate/internal/gate/layers"
	"github.com/celgate/celgate/internal/gate/statedir"
)

func TestADamagedBundleRefusesUntilASyncRepairsIt(t *testing.T) {
	f := newFleet(t)
	current, older := f.release(2), f.release(1)
	f.publish(current)
	f.want(f.syncCommand(), 0, "installed")
	write(t, filepath.Join(f.dir, "local.yaml"), "# so that the directory is not empty")
	system := layers.Places{System: f.dir, User: t.TempDir(), State: statedir.Dir(t.TempDir())}.Stack(t.TempDir())

	fill := func(content string) func(string) error {
		return func(name string) error { return os.WriteFile(name, []byte(content), 0o644) }
	}
	flip := func(name string) error {
		data, _ := os.ReadFile(name)
		data[len(data)-1]++
		return fill(string(data))(name)
	}
	for _, tt := range []struct {
		name    string // from the version's directory
		damage  func(string) error
		refuses bool // or only doctor and sync notice it
	}{
		{"..", os.RemoveAll, true},
		{"../current.json", os.Remove, true},
		{"../current.json", fill(""), true},
		{"../current.json", fill(`{"version":1,"name":"corp","serial":99,"dir":"x","files":{"a":{}}}`), true},
		{".", os.RemoveAll, true},
		{"policy/a.yaml", os.Remove, true},
		{"policy/a.yaml", fill("# nothing"), true},
		{"policy/extra.yaml", fill("recommended: false"), true},
		{"policy/parts/guard.sh", fill(""), true},
		{"policy/parts/guard.sh", flip, false},
		{"policy/parts/guard.sh", func(name string) error { return os.Chmod(name, 0o600) }, false},
		{"bundle.tgz", os.Remove, false},
	} {
		t.Log(tt.name)
		state, err := place(f.dir).state()
		must(t, err)
		must(t, tt.damage(filepath.Join(f.dir, "celgate-bundle", state.Dir, tt.name)))
		if faults := system.Load().Faults; tt.refuses && (len(faults) == 0 || !strings.Contains(f.hook(), "the bundle is damaged")) {
			t.Errorf("the system layer has the faults %v, and a hook says: %s", faults, f.hook())
		}
		if Examine(f.dir).Damage == nil {
			t.Error("doctor would find no damage")
		}
		f.publish(older)
		f.want(f.syncCommand(), 1, "older than serial 2")
		f.publish(current)
		f.want(f.syncCommand(), 0, "repaired")
		must(t, Examine(f.dir).Damage)
		f.wantInForce(2)
	}

	// The bundle in place also stops a rollback by itself.
	must(t, os.RemoveAll(filepath.Join(f.dir, "celgate-bundle.sync")))
	f.publish(older)
	f.want(f.syncCommand(), 1, "older than serial 2")
}

func TestANewerStateIsLeftAlone(t *testing.T) {
	f := newFleet(t)
	f.publish(f.release(1))
	f.want(f.syncCommand(), 0, "installed")
	f.publish(f.release(2))
	for _, name := range []string{"celgate-bundle/current.json", "celgate-bundle.sync/status.json"} {
		write(t, filepath.Join(f.dir, name), `{"version":2}`)
		f.want(f.syncCommand(), 1, name+" cannot be read: it has format version 2")
		if data, _ := os.ReadFile(filepath.Join(f.dir, name)); string(data) != `{"version":2}` {
			t.Errorf("%s is now %s", name, data)
		}
	}
	if answer := f.hook(); !strings.Contains(answer, "update celgate") {
		t.Errorf("a hook says: %s", answer)
	}
}
