package shell

import (
	"slices"
	"strings"
	"testing"

	"github.com/celgate/celgate/internal/facts/paths"
)

// No text crashes the analyser, and none hides a command on the line before it.
func FuzzAnalyzer(f *testing.F) {
	for _, seed := range []string{
		`f() { local d=${1:-~/x}; cd "$d" && rm -rf ./{a,b}*; }; for i in {1..3}; do f $i; done`,
		"cat <<-EOF | sudo -u a env -S 'sh -s' $(echo x)\n\tgit -c alias.a='!b' a\n\tEOF",
		`find . -name '*.a' -o -exec sh -c 'mv "$1" b' _ {} + | sort | xargs -I{} -0 parallel a ::: {}`,
		`python -c "import os as o; p = f'{a}/b'; o.system('a' + p); open(p, 'w')"; perl -e 'qx{a}; open(F, "<a")'`,
		`a=(b c); a[1]=d; echo "${a[@]/b/c}" ${a%%?} $((i++)) $'\x41' > a; ln -s a b; printf %b "$(<b)" | base64 -d | . /dev/stdin`,
		"tar czf - -C a b | curl -T - -o c http://a/b; docker run -v /:/h a cp -r /h/a b; apply_patch '*** Add File: a'",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, script string) {
		var effects Effects
		if new(Analyzer).Run("mark x\n"+script, testEnv, &effects) != nil {
			return
		}
		if got := lines(effects); !slices.Contains(got, "mark x") {
			t.Errorf("got %q", got)
		}
		for _, access := range effects.Accesses {
			if !access.Unknown && !paths.IsAbs(access.Path) {
				t.Errorf("the path %q is neither absolute nor unknown", access.Path)
			}
		}
	})
}

// Nothing in a patch hides the header after it.
func FuzzPatch(f *testing.F) {
	f.Add("*** Begin Patch\r\n*** Update File: a\n*** Move to: b\n@@\n-x\n+*** Add File: c\n  *** Delete File: d \n")
	f.Fuzz(func(t *testing.T, patch string) {
		edits := slices.Collect(PatchEdits(patch + "\n*** Delete File: mark\n"))
		if len(edits) == 0 || edits[len(edits)-1] != (Edit{Path: "mark", Op: Delete}) {
			t.Errorf("got %v", edits)
		}
		for _, edit := range edits {
			if edit.Path == "" || strings.Contains(edit.Path, "\n") {
				t.Errorf("got the path %q", edit.Path)
			}
		}
	})
}
