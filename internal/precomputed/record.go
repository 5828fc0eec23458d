package precomputed

import "encoding/binary"

// A Writer is a record that is being written. A record does not describe
// itself: its values must be read in the order in which they were written.
type Writer []byte

// Uint appends a number.
func (w *Writer) Uint(n uint64) { *w = binary.AppendUvarint(*w, n) }

// Int appends a number that is seldom negative.
func (w *Writer) Int(n int) { w.Uint(uint64(n)) }

// Bool appends a boolean.
func (w *Writer) Bool(b bool) {
	if b {
		w.Uint(1)
	} else {
		w.Uint(0)
	}
}

// Branch returns the condition of an if statement, and appends it so that the reader can take the same branch.
func (w *Writer) Branch(taken bool) bool {
	w.Bool(taken)
	return taken
}

// Text appends a string.
func (w *Writer) Text(text string) {
	w.Int(len(text))
	*w = append(*w, text...)
}

// Texts appends a list of strings.
func (w *Writer) Texts(texts []string) {
	w.Int(len(texts))
	for _, text := range texts {
		w.Text(text)
	}
}

// Nested appends a record that a reader can set aside for later.
func (w *Writer) Nested(record Writer) { w.Text(string(record)) }

// Reader returns a reader of what has been written.
func (w *Writer) Reader() *Reader { return &Reader{string(*w)} }

// A Reader reads a record without copying its strings. Only the program that
// wrote a record ever reads it, so reading past the end is a bug, and panics.
type Reader struct{ rest string }

// Uint reads what [Writer.Uint] wrote.
func (r *Reader) Uint() (n uint64) {
	for i := 0; ; i++ {
		b := r.rest[i]
		n |= uint64(b&0x7f) << (7 * i)
		if b < 0x80 {
			r.rest = r.rest[i+1:]
			return n
		}
	}
}

// Int reads what [Writer.Int] wrote.
func (r *Reader) Int() int { return int(r.Uint()) }

// Bool reads what [Writer.Bool] or [Writer.Branch] wrote.
func (r *Reader) Bool() bool { return r.Uint() != 0 }

// Text reads what [Writer.Text] wrote.
func (r *Reader) Text() (text string) {
	size := r.Int()
	text, r.rest = r.rest[:size], r.rest[size:]
	return text
}

// Texts reads what [Writer.Texts] wrote. An empty list is nil.
func (r *Reader) Texts() []string { return List(r, r.Text) }

// Nested reads what [Writer.Nested] wrote.
func (r *Reader) Nested() *Reader { return &Reader{r.Text()} }

// List reads a count, and then that many items. An empty list is nil.
func List[T any](r *Reader, item func() T) []T {
	count := r.Int()
	if count == 0 {
		return nil
	}
	items := make([]T, count)
	for i := range items {
		items[i] = item()
	}
	return items
}
