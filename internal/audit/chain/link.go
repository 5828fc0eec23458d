// Package chain ties each line of a decision log to those before it, and checks those ties.
package chain

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"hash"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
)

// A Link is the value of a record's last key, "chain". Hashes are SHA-256, in hex.
type Link struct {
	// Seq counts a log's linked records from 1, across its files. It is zero in a record
	// whose writer could not get the lock, and so did not know the record's place.
	Seq int64 `json:"seq,omitzero"`

	// Prev is the Hash of record Seq-1.
	Prev string `json:"prev,omitzero"`

	// First marks the first linked record of a file.
	First bool `json:"first,omitzero"`

	// Between is the hash of the lines that lie, in the same file, between this record and
	// the linked one before it: older releases' records, half lines and records without a Seq.
	Between string `json:"between,omitzero"`

	// Hash is that of the record's own line, up to the quote that opens this value.
	Hash string `json:"hash"`
}

// A linked line ends with linkKey, the link's other keys, hashKey, the hash and lineEnd.
const (
	linkKey = `,"chain":`
	hashKey = `"hash":"`
	lineEnd = `"}}`

	hashLength = 2 * sha256.Size
)

// MaxLink is more than the bytes that [Link.Seal] adds to a line.
const MaxLink = 512

// Seal returns a record's line with the link added and its Hash worked out, and the head that this
// makes. The record is a JSON object with at least one key. Both lines end in a newline.
func (l Link) Seal(record []byte) ([]byte, Head) {
	l.Hash = ""
	link, _ := json.Marshal(l) // its strings are hex
	line := make([]byte, 0, len(record)+MaxLink)
	line = append(line, bytes.TrimSuffix(record, []byte("}\n"))...)
	line = append(append(line, linkKey...), bytes.TrimSuffix(link, []byte(`"}`))...)
	head := Head{Seq: l.Seq, Hash: hashOf(line)}
	return append(line, head.Hash+lineEnd+"\n"...), head
}

// linkOf returns the link of a line that is just as [Link.Seal] made it, but for its newline.
func linkOf(line []byte) (link Link, sealed bool) {
	end := bytes.TrimSuffix(line[max(0, len(line)-MaxLink):], []byte("}")) // which closes the record
	at := bytes.LastIndex(end, []byte(linkKey))
	if at < 0 || json.Unmarshal(end[at+len(linkKey):], &link) != nil {
		return Link{}, false
	}
	signed, found := bytes.CutSuffix(line, []byte(link.Hash+lineEnd))
	if !found || !bytes.HasSuffix(signed, []byte(hashKey)) || hashOf(signed) != link.Hash || link.Seq < 0 {
		return Link{}, false
	}
	return link, true
}

func hashOf(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// A betweenHash works out a [Link.Between]. Its zero value has had no lines.
type betweenHash struct{ sum hash.Hash }

// add takes a line without its ending, so that a copy of the log may have other line endings.
func (b *betweenHash) add(line []byte) {
	if b.sum == nil {
		b.sum = sha256.New()
	}
	b.sum.Write(line)
	b.sum.Write([]byte{'\n'})
}

func (b *betweenHash) String() string {
	if b.sum == nil {
		return ""
	}
	return hex.EncodeToString(b.sum.Sum(nil))
}

// A Head names one linked record, and through its hash all that came before. The zero Head names none.
type Head struct {
	Seq  int64
	Hash string
}

func (l Link) head() Head { return Head{Seq: l.Seq, Hash: l.Hash} }

// String returns SEQ:HASH, or "" for the zero Head.
func (h Head) String() string {
	if h.Seq == 0 {
		return ""
	}
	return strconv.FormatInt(h.Seq, 10) + ":" + h.Hash
}

// ParseHead reads what [Head.String] wrote for a record.
func ParseHead(text string) (Head, error) {
	number, digits, _ := strings.Cut(strings.TrimSpace(text), ":")
	seq, seqErr := strconv.ParseInt(number, 10, 64)
	sum, sumErr := hex.DecodeString(digits)
	if seqErr != nil || seq < 1 || sumErr != nil || len(sum) != sha256.Size {
		return Head{}, fmt.Errorf("%q is not a head: want a record's number, a colon and %d hex digits", text, hashLength)
	}
	return Head{Seq: seq, Hash: hex.EncodeToString(sum)}, nil
}
