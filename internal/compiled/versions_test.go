package compiled_test

import (
	"testing"

	"github.com/celgate/celgate/compile"
	"github.com/celgate/celgate/internal/compiled"
	"github.com/celgate/celgate/policy"
)

func TestALayersDigestIsThatOfItsFilesAlone(t *testing.T) {
	var all policy.Policy
	var want []compiled.Version
	for _, layer := range [][2]string{{"system", "builtin/git"}, {"project:/app/.celgate", "builtin/infra"}} {
		p, _ := policy.Load(layer[1])
		set, err := compile.Policy(p)
		if err != nil {
			t.Fatal(err)
		}
		if got := compiled.Versions(p); len(got) != 1 || got[0] != (compiled.Version{Name: "policy", Digest: set.Digest()}) {
			t.Errorf("Versions(%s) = %v, want the set's digest %s", layer[1], got, set.Digest())
		}
		want = append(want, compiled.Version{Name: layer[0], Digest: set.Digest()})
		for _, file := range p.Files {
			file.Layer = layer[0]
			all.Files = append(all.Files, file)
		}
	}
	if got := compiled.Versions(&all); len(got) != 2 || got[0] != want[0] || got[1] != want[1] {
		t.Errorf("Versions = %v, want %v", got, want)
	}
}

func BenchmarkVersions(b *testing.B) {
	p, _ := policy.Load("builtin/recommended")
	for b.Loop() {
		compiled.Versions(p)
	}
}
