package shell

import (
	"slices"
	"strings"
)

// A writtenFile is what the script has put in a file.
type writtenFile struct {
	stream
	buffer *strings.Builder // holds the text once the file has been appended to

	extendsFile bool // it follows what was in the file before the call
	conditional bool // the write may not happen
}

// recordContent records what the script puts in a file.
func (a *Analyzer) recordContent(name string, content stream, appending bool) {
	if !a.place.addsFacts() || !a.spend(wordWork+len(name)) {
		return
	}
	if a.written == nil {
		a.written = map[string]writtenFile{}
	}
	name = a.key(name)
	file := a.written[name]
	switch {
	case !appending || file.isEmpty():
		file = writtenFile{stream: content, extendsFile: appending && (!file.present || file.extendsFile), conditional: a.branches > 0}
	case !content.isEmpty():
		a.appendToFile(&file, content)
	}
	file.present = true
	a.written[name] = file
}

// appendToFile extends the file in place, which keeps a run of appends linear.
func (a *Analyzer) appendToFile(file *writtenFile, content stream) {
	if file.buffer == nil {
		file.producers = slices.Clip(file.producers)
	}
	file.buffer = a.appendText(file.buffer, file.value(), content.value())
	file.text, file.opaque = file.buffer.String(), false
	file.producers = addNames(file.producers, content.producers)
}

// fileContent returns what the script put in a file, if anything.
func (a *Analyzer) fileContent(name string, sc scope) stream {
	switch {
	case name == "-" || name == "/dev/stdin" || name == "/dev/fd/0" || name == "/proc/self/fd/0":
		return sc.stdin
	case a.written == nil:
		return stream{}
	}
	content := a.written[a.key(name)].stream
	content.producers = slices.Clip(content.producers) // the file and its reader both extend the list
	return content
}
