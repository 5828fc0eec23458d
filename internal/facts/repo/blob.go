package repo

import (
	"bufio"
	"bytes"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
)

// isBlob reports whether content has the object id, as it is or with CRLF read as LF.
// The hashing is done here because git's own would run the repository's filters.
func isBlob(id string, content *io.SectionReader) bool {
	size := content.Size()
	fromStart := func() io.Reader { return io.NewSectionReader(content, 0, size) }
	if hashesTo(id, size, fromStart(), io.Copy) {
		return true
	}
	shorter, err := copyWithLF(io.Discard, fromStart())
	return err == nil && shorter < size && hashesTo(id, shorter, fromStart(), copyWithLF)
}

func hashesTo(id string, size int64, content io.Reader, write func(io.Writer, io.Reader) (int64, error)) bool {
	hash := sha1.New()
	if len(id) == hex.EncodedLen(sha256.Size) {
		hash = sha256.New()
	}
	fmt.Fprintf(hash, "blob %d\x00", size)
	written, err := write(hash, content)
	return err == nil && written == size && hex.EncodeToString(hash.Sum(nil)) == id
}

// copyWithLF is [io.Copy] without the CR of each CRLF.
func copyWithLF(to io.Writer, from io.Reader) (written int64, _ error) {
	for in := bufio.NewReaderSize(from, chunkSize); ; {
		chunk, readErr := in.Peek(chunkSize)
		if readErr == nil {
			chunk = bytes.TrimSuffix(chunk, []byte("\r")) // its LF may start the next chunk
		} else if !errors.Is(readErr, io.EOF) {
			return written, readErr
		}
		n, err := to.Write(bytes.ReplaceAll(chunk, []byte("\r\n"), []byte("\n")))
		if written += int64(n); err != nil || readErr != nil {
			return written, err
		}
		_, _ = in.Discard(len(chunk)) // these bytes are buffered
	}
}

const chunkSize = 32 << 10
