//go:build unix

package bundle

import (
	"archive/tar"
	"fmt"
	"maps"
	"path/filepath"
	"strings"
	"testing"
)

func TestArchivesThatNotEverySystemCanUnpack(t *testing.T) {
	many := make([]member, maxEntries)
	for i := range many {
		many[i] = file(fmt.Sprint("policy/", i), "")
	}
	for _, tt := range []struct {
		more []member
		want string
	}{
		{[]member{file("policy/a.yaml", "")}, "clashes"},
		{[]member{file("policy/PARTS/x", "")}, "clashes"},
		{[]member{file("policy/a.yaml/x", "")}, "clashes"},
		{[]member{file("policy/parts", "")}, "clashes"},
		{[]member{file("policy//x", "")}, "not a plain path"},
		{[]member{file(`policy/..\x`, "")}, "Windows"},
		{[]member{file("policy/C:x", "")}, "Windows"},
		{[]member{file("policy/NUL.txt/x", "")}, "Windows"},
		{[]member{file("policy/x.", "")}, "Windows"},
		{[]member{file("policy/\x1b[2J", "")}, "Windows"},
		{[]member{file("policy/celgate-bundle/current.json", "")}, "keeps that name"},
		{[]member{file("policy/"+strings.Repeat("x/", 200)+"x", "")}, "longer than"},
		{[]member{file("bundle.json", "{}")}, "not under policy/"},
		{[]member{{Header: tar.Header{Typeflag: tar.TypeFifo, Name: "policy/x"}}}, "special file"},
		{many, "limit of 10000 files"},
	} {
		if _, err := decode(archiveOf(t, append(numbered("corp", 1), tt.more...)...)); err == nil || !strings.Contains(err.Error(), tt.want) {
			t.Errorf("%q: got %v, want %q", tt.more[0].Name, err, tt.want)
		}
	}
}

// FuzzDecode changes the tar stream, since gzip's checksum would stop nearly every change to the archive.
func FuzzDecode(f *testing.F) {
	f.Add(tarOf(f, numbered("corp", 1)...))
	f.Add(tarOf(f, numbered("corp", 1)[0], file("policy/"+strings.Repeat("é", 90), "x")))
	f.Fuzz(func(t *testing.T, stream []byte) {
		b, err := decode(zipped(stream))
		if err != nil {
			return
		}
		for _, e := range b.entries {
			if !filepath.IsLocal(e.name) || strings.ContainsAny(e.name, `\:`) {
				t.Errorf("accepted %q", e.name)
			}
		}
		archive, err := b.encode()
		must(t, err)
		again, err := decode(archive)
		must(t, err)
		if again.ID != b.ID || !maps.Equal(again.files(), b.files()) {
			t.Error("the bundle changed on its way through an archive")
		}
	})
}
