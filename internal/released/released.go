// Package released holds what earlier releases promised, so that tests can hold
// today's code to it. Only tests import it.
//
//   - names/ lists the commands, flags, routes, JSON keys, CEL names and packs'
//     hooks and params that users' programs and policies may spell.
//   - testdata/stored/ has files that a release wrote or read, in every stored format.
//   - testdata/api/ has the exported Go API, which .ci/apidiff compares.
package released

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

var promise = flag.Bool("promise", false, "add today's new names to the lists in internal/released/names")

// Check is called by a test under internal/. It compares today's names with the list
// in names/LIST.txt. A listed name that is gone is a broken promise. A new name
// fails too, until it is listed: running the test with -promise does that, and
// never removes a name.
func Check(t *testing.T, list string, today []string) {
	t.Helper()
	here, err := os.Getwd() // the directory of the package under test
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(here[:strings.LastIndex(here, "internal")], "internal", "released", "names", list+".txt")
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	promised := strings.FieldsFunc(string(data), func(r rune) bool { return r == '\n' || r == '\r' })
	for _, name := range promised {
		if !slices.Contains(today, name) {
			t.Errorf("%q was released, and is gone", name)
		}
	}

	all := slices.Compact(slices.Sorted(slices.Values(slices.Concat(promised, today))))
	if *promise {
		if err := os.WriteFile(path, []byte(strings.Join(all, "\n")+"\n"), 0o644); err != nil {
			t.Fatal(err)
		}
		return
	}
	for _, name := range all {
		if !slices.Contains(promised, name) {
			t.Errorf("%q is new: if it is meant to stay for good, run this test with -promise", name)
		}
	}
}
