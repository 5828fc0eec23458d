package policy

import (
	"strconv"

	"github.com/celgate/celgate/internal/bundle/installed"
	"github.com/celgate/celgate/internal/encoding/configtree"
)

// An Origin is where a value was written. It has the shape of the native
// format, whatever format the file was in. The zero Origin is nowhere.
type Origin struct {
	node   *configtree.Node
	around bool // node only encloses the value
	sum    string
	bundle *installed.State // of a file that is part of one
}

// SHA256 returns, for the origin of a [File], the hash in hex of the very bytes
// that it was read from. It is empty for a pack and for a file built from Go values.
func (o Origin) SHA256() string { return o.sum }

// Field returns the origin of a part of the value, by a path of keys and list
// indexes, or the nearest enclosing origin if that part was not written.
func (o Origin) Field(path ...string) Origin {
	for _, step := range path {
		if o.node == nil || o.around {
			break
		}
		next := o.node.Get(step)
		if o.node.Kind == configtree.List {
			if i, err := strconv.Atoi(step); err == nil && 0 <= i && i < len(o.node.Items) {
				next = o.node.Items[i]
			}
		}
		if o.around = next == nil; !o.around {
			o.node = next
		}
	}
	return o
}

// Diagnostic returns a diagnostic, still without a message, that points at the
// character with the given index in a string value. A negative index points at
// the value as a whole.
func (o Origin) Diagnostic(index int) Diagnostic {
	if o.node == nil {
		return Diagnostic{}
	}
	if o.around {
		index = -1
	}
	at := o.node.Place(index)
	if len(at.Text) > 64<<10 {
		at.Text = "" // or printing the faults of a file on one line would take quadratic time
	}
	return Diagnostic{Position: Position{File: at.File, Line: at.Line, Col: at.Col}, Text: at.Text}
}
