package celenv

import (
	"slices"
	"sync"

	"github.com/celgate/celgate/internal/facts"
	"github.com/celgate/celgate/internal/facts/paths"
)

// These are fields of files that only the index has.
const (
	// FoldedPath is a file's path as [paths.Fold] spells it.
	FoldedPath = "@folded_path"

	// WithinTest and GlobTest are True if some file passes within or glob. The rest of the field's path is the argument.
	WithinTest = "@within"
	GlobTest   = "@glob"
)

// maxTestedFiles bounds the work of a test, since the index has no budget.
const maxTestedFiles = 64

var foldedFileType = recordType[facts.File]{
	fields: []recordField[facts.File]{{name: FoldedPath, text: func(f *facts.File) string { return paths.Fold(f.Path) }}},
}

// IsFileTest reports whether the field is a [WithinTest] or a [GlobTest], which may take system calls.
func (f *Field) IsFileTest() bool {
	return f.Root == NameFiles && !f.Presence && (f.Path[0] == WithinTest || f.Path[0] == GlobTest)
}

// Prepared returns the field, ready to be read.
func (f *Field) Prepared() Field {
	prepared := *f
	if f.IsFileTest() && f.Path[0] == GlobTest {
		patterns := f.Path[1:]
		prepared.globs = sync.OnceValue(func() *facts.Globs { return facts.NewGlobs(patterns...) })
	}
	return prepared
}

// appendFileValues is [Field.AppendValues] for a field of files.
func (f *Field) appendFileValues(dst []string, files []*facts.File, err error) ([]string, bool) {
	switch {
	case err != nil || len(files) == 0:
		return dst, err == nil
	case f.Presence:
		return append(dst, True), true
	case f.Path[0] == FoldedPath:
		return foldedFileType.appendValues(dst, files, FoldedPath)
	case !f.IsFileTest():
		return fileType.appendValues(dst, files, f.Path[0])
	case len(files) > maxTestedFiles || slices.ContainsFunc(files, func(file *facts.File) bool { return len(file.Path) >= shortText }):
		return dst, false
	case slices.ContainsFunc(files, f.passes):
		return append(dst, True), true
	}
	return dst, true
}

func (f *Field) passes(file *facts.File) bool {
	if f.Path[0] == GlobTest {
		return file.Glob(f.globs())
	}
	return file.Within(f.Path[1:]...)
}
