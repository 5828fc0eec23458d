package shell

import (
	"iter"
	"strings"
)

// An Edit is what a patch does to one path.
type Edit struct{ Path, Op string }

// PatchEdits yields the edits of a patch in the format of Codex's apply_patch.
// It is as lenient as the tool: blanks around a header do not hide it.
func PatchEdits(patch string) iter.Seq[Edit] {
	return func(yield func(Edit) bool) {
		updated := ""
		for line := range strings.Lines(patch) {
			header, ok := strings.CutPrefix(strings.TrimSpace(line), "*** ")
			verb, name, _ := strings.Cut(header, ":")
			if name = strings.TrimSpace(name); !ok || name == "" {
				continue
			}
			edit := Edit{name, Write}
			switch verb {
			case "Add File":
			case "Update File":
				updated = name
			case "Delete File":
				edit.Op = Delete
			case "Move to":
				if updated != "" && !yield(Edit{updated, Delete}) {
					return
				}
				updated = ""
			default:
				continue
			}
			if !yield(edit) {
				return
			}
		}
	}
}
