package bundle

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/celgate/celgate/internal/bundle/installed"
)

const (
	maxName   = 64
	maxPath   = 255
	maxSerial = 1<<53 - 1 // every reader of JSON keeps it exact
)

// CheckID says what is wrong with a bundle's name or serial.
func CheckID(id installed.ID) error {
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-"
	if id.Name == "" || len(id.Name) > maxName || strings.Trim(id.Name, allowed) != "" {
		return fmt.Errorf("a bundle's name is 1 to %d letters, digits, dots, dashes and underscores, and not %q", maxName, id.Name)
	}
	if id.Serial < 1 || id.Serial > maxSerial {
		return fmt.Errorf("a bundle's serial is from 1 to %d, and not %d", int64(maxSerial), id.Serial)
	}
	return nil
}

// A claim is a path that an entry has taken, for itself or as its parent.
type claim struct {
	name string
	dir  bool
}

// claim takes an entry's path. One bundle goes to every system, so it may hold only what all of them can unpack.
func (b *Bundle) claim(e entry) error {
	if !fs.ValidPath(e.name) || e.name == "." {
		return errors.New("it is not a plain path inside the bundle")
	}
	if len(e.name) > maxPath {
		return fmt.Errorf("its path is longer than %d bytes", maxPath)
	}
	if b.paths == nil {
		b.paths = map[string]claim{}
	}
	for c := (claim{e.name, e.dir}); c.name != "."; c = (claim{path.Dir(c.name), true}) {
		if err := checkBase(path.Base(c.name)); err != nil {
			return err
		}
		key := strings.ToLower(c.name)
		if first, taken := b.paths[key]; taken && (first != c || !c.dir) {
			return fmt.Errorf("it clashes with %q, at least where case is ignored", first.name)
		}
		b.paths[key] = c
	}
	return nil
}

func checkBase(base string) error {
	lower := strings.ToLower(base)
	stem, _, _ := strings.Cut(lower, ".")
	isPort := len(stem) == 4 && (stem[:3] == "com" || stem[:3] == "lpt") && unicode.IsDigit(rune(stem[3]))
	switch {
	case slices.Contains([]string{installed.Dir, installed.Marker, installed.SyncDir}, lower):
		return errors.New("sync keeps that name for itself")
	case strings.ContainsFunc(base, unicode.IsControl), strings.ContainsAny(base, `\:*?"<>|`), strings.TrimRight(base, ". ") != base,
		isPort, slices.Contains([]string{"con", "prn", "aux", "nul", "conin$", "conout$"}, stem):
		return errors.New("that name is not valid on Windows")
	}
	return nil
}
