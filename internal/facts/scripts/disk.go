package scripts

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"
	"syscall"

	"github.com/celgate/celgate/internal/facts/paths"
	"github.com/celgate/celgate/internal/facts/repo"
)

// Limits for one call.
const (
	// Fresh files have these, and committed files have them again.
	maxBytes = 1 << 20
	maxFiles = 64

	maxPaths    = 4096     // that are looked up, absent ones included
	maxCompared = 64 << 20 // bytes that are read to tell whether files are committed
)

// A disk is the Source that reads this machine's files.
type disk struct {
	*places
	repos *repo.Reader // made when first needed

	byName, byTarget map[string]File
	fresh, committed budget
	compared         int64
}

func newDisk(m paths.Machine, temporary []string) *disk {
	return &disk{places: newPlaces(m, temporary), byName: map[string]File{}, byTarget: map[string]File{}}
}

// A budget counts the files of one state that a call has been given.
type budget struct{ files, bytes int64 }

// take reports whether a file fits, and if so counts it.
func (b *budget) take(size int64) bool {
	if b.files == maxFiles || b.bytes+size > maxBytes {
		return false
	}
	b.files, b.bytes = b.files+1, b.bytes+size
	return true
}

// Script implements [Source].
func (d *disk) Script(name string) File {
	file, ok := d.byName[name]
	switch {
	case ok:
	case len(d.byName) == maxPaths:
		file = File{Path: d.Clean(name), State: Unreadable}
	default:
		file = d.find(name)
		d.byName[name] = file
	}
	return file
}

func (d *disk) find(name string) File {
	written := d.Clean(name)
	if d.System == paths.Windows { // it settles ".." before it looks at the disk
		name = written
	}
	if !d.OnDisk(name) {
		return File{Path: written}
	}
	if dependsOnProcess(written) {
		return File{Path: written, State: Unreadable}
	}
	// The name is not cleaned first, since ".." after a link leaves the link's target.
	info, err := os.Stat(name)
	if err == nil && info.IsDir() || isAbsence(err) {
		return File{Path: written}
	}
	target := written
	if err == nil {
		if target, err = withoutLinks(name); err != nil {
			target = written
		}
		target = d.Directory(target)
	}
	switch {
	case !d.inScope(written) && !d.inScope(target):
		return File{Path: target, State: Exempt}
	case err != nil || !info.Mode().IsRegular(): // merely opening a FIFO would release its writer
		return File{Path: target, State: Unreadable}
	}
	file, ok := d.byTarget[target]
	if !ok {
		file.Path = target
		file.State, file.Text = d.read(target)
		d.byTarget[target] = file
	}
	return file
}

// dependsOnProcess reports whether a name may mean one file to celgate and another to the agent's shell.
func dependsOnProcess(name string) bool {
	return name == "/dev/stdin" || strings.HasPrefix(name, "/dev/fd/") || strings.HasPrefix(name, "/proc/")
}

func isAbsence(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || errors.Is(err, syscall.ENAMETOOLONG)
}

func (d *disk) read(target string) (State, string) {
	// The file may have been replaced since it was found to be regular.
	file, err := os.OpenFile(target, os.O_RDONLY|syscall.O_NONBLOCK|syscall.O_NOCTTY, 0)
	if err != nil {
		return Unreadable, ""
	}
	defer file.Close() //nolint:errcheck // it was only read
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return Unreadable, ""
	}
	if isCompiled(file) {
		return Exempt, ""
	}
	size := info.Size()
	if d.compared+size > maxCompared {
		return Unreadable, ""
	}
	d.compared += size

	// The text that is compared is the text that is returned, whatever happens to the file meanwhile.
	var text []byte
	content := io.NewSectionReader(file, 0, size)
	if size <= maxBytes {
		text = make([]byte, size)
		if _, err := io.ReadFull(content, text); err != nil {
			return Unreadable, ""
		}
		content = io.NewSectionReader(bytes.NewReader(text), 0, size)
	}
	committed := d.isCommitted(target, content)
	switch {
	case committed && d.committed.take(size):
		return Committed, textOf(target, string(text))
	case committed:
		return Exempt, ""
	case d.fresh.take(size):
		return Fresh, textOf(target, string(text))
	}
	return Unreadable, ""
}

func (d *disk) isCommitted(target string, content *io.SectionReader) bool {
	root := repo.Root(path.Dir(target))
	if !d.mayVouch(root, target) {
		return false
	}
	if d.repos == nil {
		d.repos = repo.NewReader(d.all())
	}
	return d.repos.Committed(root, target, content)
}

// magicNumbers start ELF, Mach-O (thin and universal), Windows and WebAssembly programs.
var magicNumbers = [...]string{
	"\x7fELF", "\xcf\xfa\xed\xfe", "\xce\xfa\xed\xfe", "\xfe\xed\xfa\xcf", "\xfe\xed\xfa\xce", "\xca\xfe\xba\xbe", "\xca\xfe\xba\xbf", "MZ", "\x00asm\x01",
}

// isCompiled wants a NUL in the first line too. Every real header has one,
// and without it a shell runs the file as text, whatever it starts with.
func isCompiled(file io.ReaderAt) bool {
	var head [64]byte
	n, _ := file.ReadAt(head[:], 0)
	line, _, _ := strings.Cut(string(head[:n]), "\n")
	for _, magic := range magicNumbers {
		if strings.HasPrefix(line, magic) {
			return strings.Contains(line, "\x00")
		}
	}
	return false
}
