// Package eventjson reads events in celgate's own JSON.
package eventjson

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"iter"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/internal/events"
	"github.com/celgate/celgate/policy"
)

// Event decodes one event. Unknown keys are ignored, unless they hide its tool or input.
func Event(data []byte) (policy.Event, error) {
	var event policy.Event
	err := jsonval.Unmarshal(data, &event)
	if wrong, ok := errors.AsType[*json.SemanticError](err); ok {
		if wrong.JSONPointer == "" {
			return event, errors.New("an event must be a JSON object")
		}
		return event, fmt.Errorf("%q has the wrong type or form", wrong.JSONPointer.LastToken())
	}
	if err == nil && event.Name == "" {
		err = errors.New(`no "event" key that names the event`)
	}
	if traits, _ := events.Lookup(event.Name); err == nil && traits.Tool && (event.Tool == "" || event.Payload == nil) {
		err = misplacedKey(data)
	}
	return event, err
}

// misplacedKey finds a tool or its input under a key that would be ignored, so that no hook would see the call.
func misplacedKey(data []byte) error {
	var keys map[string]jsontext.Value
	_ = jsonval.Unmarshal(data, &keys) // it has been decoded once
	for _, key := range []string{"tool_name", "toolName", "Tool", "tool_input", "input", "Payload"} {
		if keys[key] != nil {
			return fmt.Errorf(`%q would be ignored: write "tool" and "payload": {"input": ...}`, key)
		}
	}
	return nil
}

// Text returns r as UTF-8, going by its byte order mark.
func Text(r io.Reader) io.Reader { return transform.NewReader(r, unicode.BOMOverride(transform.Nop)) }

// Lines yields each line of the [Text] of r, without its line ending. A
// line is valid until the next. One past the limit on events is cut just past
// it, so that decoding refuses it and memory stays bounded.
func Lines(r io.Reader) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		in := bufio.NewReaderSize(Text(r), 64<<10)
		var line []byte
		for {
			part, more, err := in.ReadLine()
			if err != nil {
				if !errors.Is(err, io.EOF) {
					yield(nil, err)
				} else if len(line) > 0 {
					yield(line, nil)
				}
				return
			}
			line = append(line, part[:min(len(part), jsonval.MaxBytes+1-len(line))]...)
			if more {
				continue
			}
			if !yield(line, nil) {
				return
			}
			line = line[:0]
		}
	}
}
