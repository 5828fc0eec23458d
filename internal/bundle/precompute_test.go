//go:build unix

package bundle

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/celgate/celgate/compile"
	"github.com/celgate/celgate/eval"
	"github.com/celgate/celgate/internal/bundle/installed"
	"github.com/celgate/celgate/internal/compiled"
	"github.com/celgate/celgate/policy"
)

func TestOnlyTheSystemsBundleIsRestored(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("only root's table is read")
	}
	f := newFleet(t)
	release := f.sign(archiveOf(t, file("bundle.json", `{"version":1,"name":"corp","serial":1}`), file("policy/a.yaml", `
variables: {listing: 'commands.exists(c, c.is("ls"))'}
hooks: [{event: pre_tool_use, matcher: Bash, if: vars.listing, deny: "No ${{ input.command }}."}]`)))
	source := filepath.Join(f.home, "corp.tgz")
	write(t, source, string(release.archive))
	write(t, source+signatureSuffix, string(release.signature))
	sync := func() { // in this process, since a table serves only the build that wrote it
		_, err := Sync{Source: source, Signers: f.signers, Dir: f.dir}.Run(t.Context())
		must(t, err)
	}
	check := func(when string, wantRestored bool) {
		t.Helper()
		p, err := policy.Load(f.dir)
		must(t, err)
		set, err := compile.Lazy(p)
		must(t, err)
		if restored := compiled.Open(set).Files[0].Unit.Variable("vars.listing").Expr == nil; restored != wantRestored {
			t.Errorf("%s: restored is %v", when, restored)
		}
		engine, err := eval.New(set)
		must(t, err)
		result := engine.Fire(t.Context(), policy.Event{
			Name: policy.PreToolUse, Tool: "Bash", Payload: map[string]any{"input": map[string]any{"command": "ls -l"}},
		})
		if result.Reason != "No ls -l." {
			t.Errorf("%s: the result is %+v", when, result)
		}
		must(t, engine.Close())
	}

	sync()
	check("in another layer", false)
	installed.SystemDirOverride = f.dir
	defer func() { installed.SystemDirOverride = "" }()
	check("in the system layer", true)

	state, err := place(f.dir).state()
	must(t, err)
	write(t, filepath.Join(f.dir, installed.Dir, state.Dir, installed.PrecomputedFile), "damaged")
	check("with a damaged table", false)
	sync()
	check("after another sync", true)
}
