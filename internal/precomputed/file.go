package precomputed

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"strings"
)

// MaxFile bounds a table on disk. It is enough for about 100,000 simple hooks.
const MaxFile = 64 << 20

// File returns the table as the content of a file, which only this very build of the program will open.
func (t Table) File() ([]byte, error) {
	build, err := thisBuild()
	if err != nil {
		return nil, err
	}
	content := append([]byte(build), t...)
	sum := sha256.Sum256(content)
	return append(content, sum[:]...), nil
}

// Open reads a table from a file that only root can have written. Any error
// just means that the policy has to be read from its source.
func Open(name string) (Table, error) {
	build, err := thisBuild()
	if err != nil {
		return "", err
	}
	f, size, err := openRootsFile(name)
	if err != nil {
		return "", err
	}
	defer func() { _ = f.Close() }()
	if size < sha256.Size || size > MaxFile {
		return "", errDamaged
	}
	var content strings.Builder
	content.Grow(int(size))
	sum, buffer := sha256.New(), make([]byte, 16<<10)
	if _, err := io.CopyBuffer(io.MultiWriter(&content, sum), io.LimitReader(f, size-sha256.Size), buffer); err != nil {
		return "", err
	}
	if _, err := io.ReadFull(f, buffer[:sha256.Size]); err != nil || string(buffer[:sha256.Size]) != string(sum.Sum(nil)) {
		return "", errDamaged
	}
	table, ok := strings.CutPrefix(content.String(), build)
	if !ok {
		return "", errOtherBuild
	}
	return Table(table), nil
}

var (
	errDamaged    = errors.New("the file is damaged")
	errOtherBuild = errors.New("another build of celgate wrote the file")
	errNotRoots   = errors.New("the file is not a regular file that only root can write")
)

// thisBuild identifies the program in one line. The version alone would not tell two development builds apart.
func thisBuild() (string, error) {
	name, err := os.Executable()
	if err != nil {
		return "", err
	}
	program, err := os.Stat(name)
	if err != nil {
		return "", err
	}
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return "", errors.New("the program does not know its version")
	}
	return fmt.Sprintln("celgate", info.Main.Version, info.GoVersion, program.Size(), program.ModTime().UnixNano()), nil
}
