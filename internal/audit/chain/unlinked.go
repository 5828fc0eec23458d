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
	olderRecord    lineKind = iota // from a release that wrote no links
	halfLine                       // the start of a record
	changedRecord                  // whole, and it does not match its link
	strippedRecord                 // whole, and its link was taken off
	notARecord
)

// recordStart is how every release starts a record.
const recordStart = `{"version":`

// An outline is as much of a record as a check of the chain reads.
type outline struct {
	Version int            `json:"version"`
	Time    time.Time      `json:"time"`
	Chain   jsontext.Value `json:"chain"`

	// These came with the link, so no release wrote one of them without it.
	Answer  jsontext.Value `json:"answer"`
	User    jsontext.Value `json:"user"`
	Machine jsontext.Value `json:"machine"`
	Layers  jsontext.Value `json:"layers"`
	Filter  jsontext.Value `json:"filter"`
}

func (o outline) wasLinked() bool {
	return o.Answer != nil || o.User != nil || o.Machine != nil || o.Layers != nil || o.Filter != nil
}

func outlineOf(line []byte) (o outline, err error) {
	err = json.Unmarshal(line, &o, jsontext.AllowInvalidUTF8(true))
	return o, err
}

func isBlank(line []byte) bool { return len(bytes.TrimSpace(line)) == 0 }

func kindOf(line []byte) lineKind {
	switch o, err := outlineOf(line); {
	case err == nil && o.Chain != nil:
		return changedRecord
	case err == nil && o.wasLinked():
		return strippedRecord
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
