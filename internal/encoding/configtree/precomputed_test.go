package configtree

import (
	"crypto/sha256"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/celgate/celgate/internal/precomputed"
)

func restored(name, text string, limit int) *Document {
	records := precomputed.Records{}
	Precompute(records, name, []byte(text), 1<<20)
	return Restore(records.Table(), name, sha256.Sum256([]byte(text)), limit)
}

func TestARestoredDocumentIsTheParsedOne(t *testing.T) {
	files := map[string]string{
		"aliases.yaml": "\ufeffa: &x {b: 'it''s', c: [1, ~, \"\\u00e9\"]}\r\nd: *x\r\ne: {<<: *x, f: no} # why\r\n",
		"empty.yaml":   "",
		"a.toml":       "a = '''\nx'''\n[[b.c]]\nd = 1_000\n",
		"a.json":       `{"a": [true, null, "\n"], /* why */ "b": {}}`,
		"a.md":         "---\na: >-\n  b\n  c\n---\ntext",
	}
	packs, _ := filepath.Glob("../../../policy/builtin/*.yaml")
	for _, name := range packs {
		data, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		files[name] = string(data)
	}
	for name, text := range files {
		got, want := restored(name, text, 1<<20), Parse(name, []byte(text), 1<<20)
		if got == nil || got.Size != want.Size || !sameNode(got.Root, want.Root) {
			t.Errorf("%s is restored as %+v", name, got)
		}
	}
}

func sameNode(a, b *Node) bool {
	x, y := *a, *b
	x.Keys, x.Items, x.src, y.Keys, y.Items, y.src = nil, nil, nil, nil, nil, nil
	return reflect.DeepEqual(x, y) && a.Place(1) == b.Place(1) &&
		slices.EqualFunc(a.Keys, b.Keys, sameNode) && slices.EqualFunc(a.Items, b.Items, sameNode)
}

func TestFaultsAndLimitsAreLeftToTheParser(t *testing.T) {
	if restored("a.yaml", "a: 1\na: 2", 100) != nil {
		t.Error("a document with a fault was restored")
	}
	if restored("a.yaml", "a: 1", 3) != nil {
		t.Error("a document over the limit was restored")
	}
}
