package shell

import (
	"iter"
	"slices"
	"strings"
)

// An Edit is what a patch does to one path.
type Edit struct {
	Path, Op string
	Replaces bool // it gives the whole file
}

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
			edit := Edit{Path: name, Op: Write, Replaces: verb != "Update File" && verb != "Delete File"}
			switch verb {
			case "Add File":
			case "Update File":
				updated = name
			case "Delete File":
				edit.Op = Delete
			case "Move to":
				if updated != "" && !yield(Edit{Path: updated, Op: Delete}) {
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

// patch handles apply_patch as a command.
func (a *Analyzer) patch(c *Command, sc scope) {
	text := sc.stdin.value()
	if len(c.operands) > 0 {
		text = c.operands[0]
	}
	if !a.spend(len(text)) {
		return
	}
	edits := slices.Collect(PatchEdits(text))
	if len(edits) == 0 {
		a.access(c, outputHole(nil), Access{Op: Write}, sc)
	}
	for _, edit := range edits {
		a.access(c, edit.Path, Access{Op: edit.Op, Replaces: edit.Replaces}, sc)
	}
}

// diff handles patch and git apply, as far as the script spells out their unified diff.
func (a *Analyzer) diff(c *Command, sc scope) {
	a.applyOperands(c, sc)
	var diffs collector
	diffs.add(knownStream(sc.stdin.text))
	for _, name := range append([]string{c.value("input")}, c.operandsAfterSubcommand()...) {
		a.collect(&diffs, knownStream(a.fileContent(name, sc).text))
	}
	text := diffs.stream().text
	if !a.spend(len(text)) {
		return
	}
	for line := range strings.Lines(text) {
		name, _, _ := strings.Cut(strings.TrimSpace(line[min(4, len(line)):]), "\t")
		if strings.HasPrefix(line, "+++ ") || strings.HasPrefix(line, "--- a/") {
			a.access(c, strings.TrimPrefix(strings.TrimPrefix(name, "a/"), "b/"), Access{Op: Write}, sc)
		}
	}
}
