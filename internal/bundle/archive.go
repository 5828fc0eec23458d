// Package bundle packs a policy directory into one file, and puts such a file in force
// on a machine once its signature has been verified.
//
// A bundle is a gzipped tar archive: bundle.json, and then the directory under policy/.
package bundle

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/celgate/celgate/internal/bundle/installed"
	"github.com/celgate/celgate/internal/encoding/jsonval"
)

const (
	manifestName = "bundle.json"
	entryPrefix  = installed.PolicyDir + "/"

	maxEntries  = 10_000
	maxManifest = 64 << 10
	maxArchive  = installed.MaxBytes + 8<<20          // the content may not compress
	maxTar      = installed.MaxBytes + maxEntries<<12 // with headers and padding
)

var errTooLarge = fmt.Errorf("the bundle is larger than the limit of %d MiB", installed.MaxBytes>>20)

// A Bundle is the content of an archive.
type Bundle struct {
	installed.ID
	entries []entry

	size  int64
	paths map[string]claim // by their names in lower case
}

// An entry is a file or a directory.
type entry struct {
	name            string // with forward slashes
	data            []byte
	dir, executable bool
}

func (e entry) mode() int64 {
	if e.dir || e.executable {
		return 0o755
	}
	return 0o644
}

type manifest struct {
	Version int `json:"version"`
	installed.ID
}

// add reads one more entry. It holds every rule on entries, for building and for reading alike.
func (b *Bundle) add(e entry, content io.Reader) (err error) {
	if len(b.entries) == maxEntries {
		return fmt.Errorf("the bundle has more than the limit of %d files", maxEntries)
	}
	if err := b.claim(e); err != nil {
		return fmt.Errorf("a bundle cannot hold %q: %w", e.name, err)
	}
	if !e.dir {
		if e.data, err = io.ReadAll(io.LimitReader(content, installed.MaxBytes-b.size+1)); err != nil {
			return err
		}
	}
	if b.size += int64(len(e.data)); b.size > installed.MaxBytes {
		return errTooLarge
	}
	b.entries = append(b.entries, e)
	return nil
}

func (b *Bundle) files() map[string]installed.File {
	files := map[string]installed.File{}
	for _, e := range b.entries {
		if !e.dir {
			files[e.name] = installed.File{Size: int64(len(e.data)), SHA256: hash(e.data), Executable: e.executable}
		}
	}
	return files
}

// encode returns the archive. It holds no time, owner or mode of the machine that builds it.
func (b *Bundle) encode() ([]byte, error) {
	head, err := jsonval.Marshal(manifest{installed.Version, b.ID})
	if err != nil {
		return nil, err
	}
	var archive bytes.Buffer
	zipped := gzip.NewWriter(&archive)
	w := tar.NewWriter(zipped)
	write := func(name string, e entry) error {
		h := &tar.Header{Typeflag: tar.TypeReg, Name: name, Size: int64(len(e.data)), Mode: e.mode(), ModTime: time.Unix(0, 0)}
		if e.dir {
			h.Typeflag, h.Name = tar.TypeDir, name+"/"
		}
		if err := w.WriteHeader(h); err != nil {
			return err
		}
		_, err := w.Write(e.data)
		return err
	}
	if err := write(manifestName, entry{data: append(head, '\n')}); err != nil {
		return nil, err
	}
	for _, e := range b.entries {
		if err := write(entryPrefix+e.name, e); err != nil {
			return nil, err
		}
	}
	err = errors.Join(w.Close(), zipped.Close())
	return archive.Bytes(), err
}

// decode reads an archive into memory.
func decode(archive []byte) (*Bundle, error) {
	zipped, err := gzip.NewReader(bytes.NewReader(archive))
	if err != nil {
		return nil, errors.New("this is not a bundle: it is not a gzip file")
	}
	stream := &io.LimitedReader{R: zipped, N: maxTar}
	b, err := decodeTar(tar.NewReader(stream))
	if err == nil {
		_, err = io.Copy(io.Discard, stream) // gzip's checksum is at the end
	}
	switch {
	case stream.N == 0:
		return nil, errTooLarge
	case errors.Is(err, io.ErrUnexpectedEOF):
		return nil, errors.New("the archive is cut short")
	case err != nil:
		return nil, err
	}
	return b, nil
}

func decodeTar(r *tar.Reader) (*Bundle, error) {
	if h, err := r.Next(); err != nil || h.Name != manifestName {
		return nil, fmt.Errorf("this is not a bundle: it does not start with %s", manifestName)
	}
	head, err := io.ReadAll(io.LimitReader(r, maxManifest))
	if err != nil {
		return nil, err
	}
	var m manifest
	if err := installed.Decode(head, &m); err != nil {
		return nil, fmt.Errorf("the bundle cannot be read: %w", err)
	}
	if err := CheckID(m.ID); err != nil {
		return nil, err
	}
	b := &Bundle{ID: m.ID}
	for {
		h, err := r.Next()
		if errors.Is(err, io.EOF) {
			return b, nil
		} else if err != nil {
			return nil, err
		}
		name, inside := strings.CutPrefix(h.Name, entryPrefix)
		switch {
		case !inside:
			err = fmt.Errorf("a bundle cannot hold %q: it is not under %s", h.Name, entryPrefix)
		case h.Typeflag == tar.TypeReg:
			err = b.add(entry{name: name, executable: h.Mode&0o100 != 0}, r)
		case h.Typeflag != tar.TypeDir:
			err = notPlain(name)
		case name != "":
			err = b.add(entry{name: strings.TrimSuffix(name, "/"), dir: true}, nil)
		}
		if err != nil {
			return nil, err
		}
	}
}

func notPlain(name string) error {
	return fmt.Errorf("a bundle cannot hold %q: it is a link or a special file", name)
}

func hash(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }
