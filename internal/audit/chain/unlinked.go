package chain

import (
	"bytes"
	"errors"
	"io"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// A lineKind says what a line is that has no intact link.
type lineKind int

const (
	olderRecord   lineKind = iota // from a release that wrote no links
	halfLine                      // the start of a record
	changedRecord                 // whole, and it had a link
	notARecord
)

// recordStart is how every release starts a record.
const recordStart = `{"version":`

// An outline is as much of a record as a check of the chain reads.
type outline struct {
	Version int            `json:"version"`
	Time    time.Time      `json:"time"`
	Answer  jsontext.Value `json:"answer"` // it came with the link, so a record has both or neither
	Chain   jsontext.Value `json:"chain"`
}

func outlineOf(line []byte) (o outline, err error) {
	err = json.Unmarshal(line, &o, jsontext.AllowInvalidUTF8(true))
	return o, err
}

func isBlank(line []byte) bool { return len(bytes.TrimSpace(line)) == 0 }

func kindOf(line []byte) lineKind {
	switch o, err := outlineOf(line); {
	case err == nil && (o.Chain != nil || o.Answer != nil):
		return changedRecord
	case err == nil && o.Version > 0:
		return olderRecord
	case isHalf(line):
		return halfLine
	}
	return notARecord
}

// isHalf reports whether a line is a record that stops early. After a power cut,
// some file systems have zeros in place of what they had not yet stored.
func isHalf(line []byte) bool {
	line = bytes.TrimRight(line, "\x00")
	if len(line) <= len(recordStart) {
		return string(line) == recordStart[:len(line)]
	}
	_, err := jsontext.NewDecoder(bytes.NewBuffer(line), jsontext.AllowInvalidUTF8(true)).ReadValue()
	return bytes.HasPrefix(line, []byte(recordStart)) && errors.Is(err, io.ErrUnexpectedEOF)
}
