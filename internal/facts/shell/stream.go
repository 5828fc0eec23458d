package shell

import "slices"

// A stream is the text that flows through a pipe or sits in a file.
type stream struct {
	text      string
	opaque    bool     // the text is unknown
	present   bool     // there is such a stream, even if it is empty
	producers []string // the programs that it came through
	file      string   // the path that it is read from
}

func knownStream(text string) stream { return stream{text: text, present: true} }

func (s stream) isEmpty() bool { return !s.opaque && s.text == "" }

func (s stream) value() string {
	if s.opaque {
		return outputHole(s.producers)
	}
	return s.text
}

// A collector joins the outputs of commands that run one after another.
type collector struct {
	first stream
	text  []byte
	count int
}

func (c *collector) add(s stream) {
	if s.isEmpty() {
		return
	}
	if c.count++; c.count == 1 {
		c.first = s
		return
	}
	if c.count == 2 {
		c.text = append(c.text, c.first.value()...)
		c.first.producers = slices.Clip(c.first.producers)
	}
	c.text = append(c.text, s.value()...)
	c.first.producers = addNames(c.first.producers, s.producers)
}

func (c *collector) stream() stream {
	if c.count < 2 {
		return c.first
	}
	return stream{text: string(c.text), present: true, producers: c.first.producers}
}
