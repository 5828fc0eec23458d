package wire

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strconv"
	"time"
)

// An Event is one of a stream of server-sent events.
type Event struct {
	ID    string        // where to resume the stream, or ""
	Retry time.Duration // how long to wait before that, or zero
	Data  []byte        // a message, or empty
}

// An EventReader reads server-sent events whose lines end in LF or CRLF.
// The libraries for this scan an event anew with each read, which takes minutes for one near [MaxBytes].
type EventReader struct{ lines *bufio.Reader }

// NewEventReader returns a reader that holds no more than one event in memory.
func NewEventReader(r io.Reader) EventReader { return EventReader{bufio.NewReader(r)} }

// Read returns the next event. An error ends the stream; it is [ErrTooLarge] for an event past the limit.
func (r EventReader) Read() (event Event, _ error) {
	isMessage := true
	for {
		line, err := r.readLine(MaxBytes - len(event.Data) + len("data: \r\n"))
		if err != nil {
			return Event{}, err
		}
		if len(line) == 0 {
			if !isMessage {
				event.Data = nil
			}
			return event, nil
		}
		field, value, _ := bytes.Cut(bytes.TrimPrefix(line, []byte("\ufeff")), []byte(":"))
		switch value = bytes.TrimPrefix(value, []byte(" ")); string(field) {
		case "data":
			if len(event.Data) > 0 {
				value = append(append(event.Data, '\n'), value...)
			}
			event.Data = value
		case "event":
			isMessage = len(value) == 0 || string(value) == "message"
		case "id":
			event.ID = string(value)
		case "retry":
			milliseconds, _ := strconv.ParseUint(string(value), 10, 32) // the standard ignores any other value
			event.Retry = time.Duration(milliseconds) * time.Millisecond
		}
	}
}

func (r EventReader) readLine(limit int) (line []byte, _ error) {
	for {
		part, err := r.lines.ReadSlice('\n')
		switch line = append(line, part...); {
		case len(line) > max(limit, tailBytes):
			return nil, ErrTooLarge
		case !errors.Is(err, bufio.ErrBufferFull):
			return bytes.TrimRight(line, "\r\n"), err
		}
	}
}

// Append adds the event's text to a stream's.
func (e Event) Append(text []byte) []byte {
	if e.ID != "" {
		text = append(text, "id: "+e.ID+"\n"...)
	}
	if e.Retry > 0 {
		text = append(text, "retry: "+strconv.FormatInt(e.Retry.Milliseconds(), 10)+"\n"...)
	}
	if len(e.Data) > 0 {
		text = append(text, "event: message\n"...)
	}
	return append(append(append(text, "data: "...), e.Data...), "\n\n"...)
}
