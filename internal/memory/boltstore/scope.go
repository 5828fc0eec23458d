package boltstore

import (
	"bytes"
	"encoding/binary"
	"errors"
	"iter"
	"slices"
	"strings"
	"time"

	"go.etcd.io/bbolt"

	"github.com/celgate/celgate/eval"
)

// A scopeBucket holds one scope. Running sums make a count take as long in a full scope as in an
// empty one. A mark's reference is its expiry and a serial number, so references sort by expiry.
//
//	mark REFERENCE             the amount, name, key and call
//	key NAME KEY REFERENCE     nothing
//	call NAME CALL REFERENCE   nothing
//	sum NAME, sum NAME KEY     the sum of the amounts, those that have expired included
//	size                       the number of marks
//	until                      when the scope may be removed
//
// Each word ends in a zero byte, and numbers take 8 bytes, big-endian.
type scopeBucket struct{ *bbolt.Bucket }

const (
	markPrefix = "mark\x00"
	sizeKey    = "size\x00"
	untilKey   = "until\x00"

	referenceBytes = 16
)

func words(all ...string) string { return strings.Join(all, "\x00") + "\x00" }

func sumKey(name, key string) string {
	if key == "" {
		return words("sum", name)
	}
	return words("sum", name, key)
}

// encode flips the sign bit, so that numbers sort as their bytes do.
func encode(n int64) string { return string(binary.BigEndian.AppendUint64(nil, uint64(n)^1<<63)) }

func decode(data string) int64 { return int64(binary.BigEndian.Uint64([]byte(data[:8])) ^ 1<<63) }

func expiryOf(reference string) time.Time { return time.UnixMilli(decode(reference)) }

func (b scopeBucket) number(key string) int64 {
	if value := b.Get([]byte(key)); value != nil {
		return decode(string(value))
	}
	return 0
}

func (b scopeBucket) increase(key string, by int64) error {
	if n := b.number(key) + by; n != 0 {
		return b.Put([]byte(key), []byte(encode(n)))
	}
	return b.Delete([]byte(key))
}

// references yields the ends of the keys that have a prefix.
func (b scopeBucket) references(prefix string) iter.Seq[string] {
	return func(yield func(string) bool) {
		c, start := b.Cursor(), []byte(prefix)
		for key, _ := c.Seek(start); bytes.HasPrefix(key, start); key, _ = c.Next() {
			if !yield(string(key[len(key)-referenceBytes:])) {
				return
			}
		}
	}
}

func (b scopeBucket) expired(now time.Time) []string { return b.expiredUnder(markPrefix, now) }

func (b scopeBucket) expiredUnder(prefix string, now time.Time) (references []string) {
	for reference := range b.references(prefix) {
		if expiryOf(reference).After(now) {
			break
		}
		references = append(references, reference)
	}
	return references
}

// mark panics on an entry that is missing or malformed, as bbolt does on a page.
func (b scopeBucket) mark(reference string) eval.Mark {
	value := string(b.Get([]byte(markPrefix + reference)))
	fields := strings.Split(value[8:], "\x00")
	return eval.Mark{Name: fields[0], Key: fields[1], Call: fields[2], Amount: decode(value), Expires: expiryOf(reference)}
}

func (b scopeBucket) count(like eval.Mark, now time.Time) int64 {
	sum, among := b.number(sumKey(like.Name, like.Key)), markPrefix
	if sum == 0 {
		return 0
	}
	if like.Key != "" {
		among = words("key", like.Name, like.Key)
	}
	for _, reference := range b.expiredUnder(among, now) {
		if m := b.mark(reference); m.Name == like.Name {
			sum -= m.Amount
		}
	}
	if like.Call == "" {
		return sum
	}
	for reference := range b.references(words("call", like.Name, like.Call)) {
		if m := b.mark(reference); m.Expires.After(now) && (like.Key == "" || m.Key == like.Key) {
			sum -= m.Amount
		}
	}
	return sum
}

// entries returns the keys that stand for a mark, the one with its content first, and the sums that it is in.
func entries(m eval.Mark, reference string) (keys, sums []string) {
	keys, sums = []string{markPrefix + reference, words("key", m.Name, m.Key) + reference}, []string{sumKey(m.Name, "")}
	if m.Call != "" {
		keys = append(keys, words("call", m.Name, m.Call)+reference)
	}
	if m.Key != "" {
		sums = append(sums, sumKey(m.Name, m.Key))
	}
	return keys, sums
}

func (b scopeBucket) add(m eval.Mark) error {
	serial, err := b.NextSequence()
	keys, sums := entries(m, encode(m.Expires.UnixMilli())+encode(int64(serial)))
	err = errors.Join(err, b.increase(sizeKey, 1), b.Put([]byte(keys[0]), []byte(encode(m.Amount)+words(m.Name, m.Key, m.Call))))
	for _, key := range keys[1:] {
		err = errors.Join(err, b.Put([]byte(key), nil))
	}
	for _, sum := range sums {
		err = errors.Join(err, b.increase(sum, m.Amount))
	}
	return err
}

func (b scopeBucket) erase(like eval.Mark) error {
	prefix := words("key", like.Name)
	switch {
	case like.Call != "":
		prefix = words("call", like.Name, like.Call)
	case like.Key != "":
		prefix = words("key", like.Name, like.Key)
	}
	return b.remove(slices.Collect(b.references(prefix))) // a cursor does not outlast a deletion
}

func (b scopeBucket) remove(references []string) (err error) {
	for _, reference := range references {
		m := b.mark(reference)
		keys, sums := entries(m, reference)
		for _, key := range keys {
			err = errors.Join(err, b.Delete([]byte(key)))
		}
		for _, sum := range sums {
			err = errors.Join(err, b.increase(sum, -m.Amount))
		}
		if err = errors.Join(err, b.increase(sizeKey, -1)); err != nil {
			return err
		}
	}
	return nil
}

// verifiedMarks returns every mark, and fails unless the other entries are exactly what those call for.
func (b scopeBucket) verifiedMarks() (marks []eval.Mark, err error) {
	want := map[string]int64{untilKey: b.number(untilKey)}
	for reference := range b.references(markPrefix) {
		m := b.mark(reference)
		keys, sums := entries(m, reference)
		for _, key := range keys {
			want[key] = 0
		}
		for _, sum := range sums {
			want[sum] += m.Amount
		}
		want[sizeKey]++
		marks = append(marks, m)
	}
	errDiffers := errors.New("its sums and indexes do not agree with its marks")
	err = b.ForEach(func(key, value []byte) error {
		number, wanted := want[string(key)]
		if delete(want, string(key)); !wanted || number != 0 && string(value) != encode(number) {
			return errDiffers
		}
		return nil
	})
	if err == nil && len(want) > 0 {
		err = errDiffers
	}
	return marks, err
}
