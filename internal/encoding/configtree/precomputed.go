package configtree

import (
	"crypto/sha256"
	"strconv"
	"strings"

	"github.com/celgate/celgate/internal/precomputed"
)

// documentKey covers all that a document without faults depends on, given the hash of its bytes.
func documentKey(name string, sum [sha256.Size]byte) precomputed.Key {
	syntax, _ := SyntaxOf(name)
	return precomputed.KeyOf("document", strconv.Itoa(int(syntax)), string(sum[:]))
}

// Precompute parses a file and adds it to the records, unless it has faults.
func Precompute(records precomputed.Records, name string, data []byte, limit int) {
	d := Parse(name, data, limit)
	if len(d.Faults) > 0 || d.Size > limit {
		return
	}
	t := treeWriter{numbers: map[*Node]int{}}
	t.add(d.Root)
	var w precomputed.Writer
	w.Int(d.Size)
	w.Text(d.Root.src.text)
	w.Int(len(t.numbers))
	w.Int(t.links)
	records[documentKey(name, sha256.Sum256(data))] = append(w, t.nodes...)
}

// A treeWriter writes each node once, after the nodes that it holds.
type treeWriter struct {
	nodes   precomputed.Writer
	numbers map[*Node]int
	links   int // the keys and items of all nodes
}

func (t *treeWriter) add(n *Node) {
	if _, written := t.numbers[n]; written {
		return
	}
	children := [][]*Node{n.Keys, n.Items}
	for _, list := range children {
		for _, child := range list {
			t.add(child)
		}
	}
	t.numbers[n] = len(t.numbers)
	w := &t.nodes
	w.Int(int(n.Kind))
	w.Int(int(n.style))
	w.Int(int(n.start))
	if w.Branch(strings.HasPrefix(n.src.text[n.start:], n.Text)) {
		w.Int(len(n.Text))
	} else {
		w.Text(n.Text)
	}
	for _, list := range children {
		w.Int(len(list))
		t.links += len(list)
		for _, child := range list {
			w.Int(t.numbers[child])
		}
	}
}

// Restore returns what [Parse] would for the bytes with the given hash, or nil if the table does not have that.
func Restore(table precomputed.Table, name string, sum [sha256.Size]byte, limit int) *Document {
	r := table.Find(documentKey(name, sum))
	if r == nil {
		return nil
	}
	size := r.Int()
	if size > limit {
		return nil
	}
	src := &source{name: name, text: r.Text()}
	nodes := make([]Node, r.Int())
	links := make([]*Node, r.Int())
	children := func() (list []*Node) {
		count := r.Int()
		if count == 0 {
			return nil
		}
		list, links = links[:count:count], links[count:]
		for i := range list {
			list[i] = &nodes[r.Int()]
		}
		return list
	}
	for i := range nodes {
		n := &nodes[i]
		*n = Node{Kind: Kind(r.Int()), style: style(r.Int()), start: int32(r.Int()), src: src}
		if r.Bool() {
			n.Text = src.text[n.start:][:r.Int()]
		} else {
			n.Text = r.Text()
		}
		n.Keys, n.Items = children(), children()
		n.indexKeys()
	}
	return &Document{Root: &nodes[len(nodes)-1], Size: size}
}
