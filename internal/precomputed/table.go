// Package precomputed holds the results of parsing and checking a policy, so that
// a process that lives for one event need not repeat that work.
//
// A record is filed under a hash of all that it was computed from. Changed input therefore
// finds no record, and is read from its source. A [Table] has the power of the policy itself,
// so there are only two: [Packs], which is part of the program, and the one that [Open] accepts.
package precomputed

import (
	"cmp"
	"crypto/sha256"
	_ "embed"
	"encoding/binary"
	"maps"
	"slices"
	"sort"
)

// Packs has the records of the built-in packs. "go generate ./compile" writes it.
//
//go:embed packs.bin
var Packs Table

// A Key identifies a record by what it was computed from.
type Key string

const keySize = 16

// KeyOf sums up a list of texts. The first should name the kind of record.
func KeyOf(parts ...string) Key {
	all := make([]byte, 0, 2048)
	for _, part := range parts {
		all = append(binary.AppendUvarint(all, uint64(len(part))), part...)
	}
	sum := sha256.Sum256(all)
	return Key(sum[:keySize])
}

// A Table is a set of records that is searched in place. The zero Table is empty.
//
// It consists of a count, that many entries in key order, and the records.
// An entry is a key and the offset of its record.
type Table string

const (
	numberSize = 4
	entrySize  = keySize + numberSize
)

// Find returns a reader of the record with the given key, or nil.
func (t Table) Find(key Key) *Reader {
	if t == "" {
		return nil
	}
	entry := func(i int) Table { return t[numberSize+i*entrySize:] }
	i, found := sort.Find(t.number(), func(i int) int { return cmp.Compare(key, Key(entry(i)[:keySize])) })
	if !found {
		return nil
	}
	return &Reader{string(t[entry(i)[keySize:].number():])}
}

// number reads the count or offset that t starts with.
func (t Table) number() int { return int(binary.LittleEndian.Uint32([]byte(t[:numberSize]))) }

// Records are what a table is made from.
type Records map[Key]Writer

// Table returns the same table for the same records.
func (r Records) Table() Table {
	head := binary.LittleEndian.AppendUint32(nil, uint32(len(r)))
	var body []byte
	for _, key := range slices.Sorted(maps.Keys(r)) {
		offset := numberSize + len(r)*entrySize + len(body)
		head = binary.LittleEndian.AppendUint32(append(head, key...), uint32(offset))
		body = append(body, r[key]...)
	}
	return Table(append(head, body...))
}
