package bundle

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/robustio"

	"github.com/celgate/celgate/internal/encoding/jsonval"
)

// Root syncs a bundle and every user's hooks read it, so no mode here is left to the umask.

// makeDirs makes a directory and its parents. Those that exist stay as they are.
func makeDirs(dir string) error {
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) || filepath.Dir(dir) == dir {
		return err
	}
	if err := makeDirs(filepath.Dir(dir)); err != nil {
		return err
	}
	if err := os.Mkdir(dir, 0o755); errors.Is(err, fs.ErrExist) { // another sync was quicker
		return nil
	} else if err != nil {
		return err
	}
	return os.Chmod(dir, 0o755)
}

// createFile writes a new file through to the disk.
func createFile(name string, data []byte, mode fs.FileMode) error {
	f, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	return errors.Join(err, f.Chmod(mode), f.Sync(), f.Close())
}

// rename tries again for a while on Windows, which refuses as long as a hook has the target open.
func rename(from, to string) error {
	if err := robustio.Rename(from, to); err != nil {
		return err
	}
	syncDir(filepath.Dir(to))
	return nil
}

// syncDir makes a directory's entries outlast a power cut, on the systems that can.
func syncDir(dir string) {
	if f, err := os.Open(dir); err == nil {
		_, _ = f.Sync(), f.Close()
	}
}

// readFile reads a regular file of at most limit bytes.
func readFile(name string, limit int64) ([]byte, error) {
	if info, err := os.Stat(name); err == nil && !info.Mode().IsRegular() { // opening a pipe would wait for ever
		return nil, fmt.Errorf("%s is not a regular file", name)
	}
	f, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	data, err := readAll(f, limit)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return data, nil
}

func readAll(r io.Reader, limit int64) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, limit+1))
	if int64(len(data)) > limit {
		return nil, fmt.Errorf("it is larger than the limit of %d MiB", limit>>20)
	}
	return data, err
}

func marshalRecord[T any](record T) ([]byte, error) {
	data, err := jsonval.Marshal(record)
	return append(data, '\n'), err
}
