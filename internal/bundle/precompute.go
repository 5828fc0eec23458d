package bundle

import (
	"maps"
	"os"

	"github.com/celgate/celgate/internal/bundle/installed"
	"github.com/celgate/celgate/internal/compiled"
	"github.com/celgate/celgate/internal/encoding/configtree"
	"github.com/celgate/celgate/internal/precomputed"
	"github.com/celgate/celgate/policy"
)

// precompute parses and checks the bundle in force, and leaves the results beside it for hooks.
// It works from the source each time, so it also replaces a table that is damaged or outdated.
func (p place) precompute(b *Bundle) error {
	state, err := p.state()
	if err != nil {
		return err
	}
	// Alone, the bundle may have faults, such as an event that a local file declares. Those parts get no record.
	alone, _ := policy.LoadFS(os.DirFS(p.path(installed.Dir, state.Dir, installed.PolicyDir)), ".")
	loaded := map[string]bool{}
	for _, file := range alone.Files {
		loaded[file.Name] = true
	}
	records := precomputed.Records{}
	for _, e := range b.entries {
		if loaded[e.name] {
			configtree.Precompute(records, e.name, e.data, installed.MaxBytes)
		}
	}
	if err := compiled.Precompute(records, alone); err != nil {
		return err
	}
	maps.DeleteFunc(records, func(key precomputed.Key, _ precomputed.Writer) bool { return precomputed.Packs.Find(key) != nil })
	content, err := records.Table().File()
	if err != nil || len(content) > precomputed.MaxFile {
		return err
	}
	return p.write(p.path(installed.Dir, state.Dir, installed.PrecomputedFile), content)
}
