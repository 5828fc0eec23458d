package boltstore

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"go.etcd.io/bbolt"

	"github.com/celgate/celgate/eval"
)

var start = time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func mark(scope string, key int, life time.Duration) eval.Mark {
	return eval.Mark{Scope: scope, Name: "n", Key: fmt.Sprint("k", key), Call: fmt.Sprint("c", key), Amount: 1, Expires: start.Add(life)}
}

// countAndAdd does what a hook does.
func countAndAdd(t *testing.T, s *Store, marks ...eval.Mark) (int64, error) {
	tx, err := s.Begin(t.Context(), start, nil)
	if err != nil {
		return 0, err
	}
	defer tx.Close()
	n, err := tx.Count(eval.Mark{Scope: marks[0].Scope, Name: "n"})
	if err != nil {
		return 0, err
	}
	return n, tx.Commit(nil, marks)
}

const stored = 300

func filled(t *testing.T) (*Store, []byte) {
	s := New(filepath.Join(t.TempDir(), "memory.db"))
	for i := range stored {
		_, err := countAndAdd(t, s, mark("a", i, time.Hour))
		must(t, err)
	}
	data, err := os.ReadFile(s.path)
	must(t, err)
	return s, data
}

func isClear(err error) bool {
	return err != nil && strings.Contains(err.Error(), "memory.db is damaged") && strings.Contains(err.Error(), "celgate memory clear --all")
}

func TestADamagedFileNamesTheWayOut(t *testing.T) {
	s, whole := filled(t)
	garbage := make([]byte, len(whole))
	_, _ = rand.NewChaCha8([32]byte{}).Read(garbage)
	zeros := make([]byte, len(whole))
	for name, data := range map[string][]byte{
		"empty":                     {},
		"cut in the headers":        whole[:5000],
		"cut after the headers":     whole[:3*pageSize],
		"zeroed":                    zeros,
		"garbage":                   garbage,
		"text":                      bytes.Repeat([]byte("hooks: []\n"), 2000),
		"first header zeroed":       slices.Concat(zeros[:pageSize], whole[pageSize:]),
		"second header zeroed":      slices.Concat(whole[:pageSize], zeros[:pageSize], whole[2*pageSize:]),
		"zeroed after the headers":  slices.Concat(whole[:2*pageSize], zeros[2*pageSize:]),
		"garbage after the headers": slices.Concat(whole[:2*pageSize], garbage[2*pageSize:]),
	} {
		t.Run(name, func(t *testing.T) {
			must(t, os.WriteFile(s.path, data, 0o600))
			for range 2 { // the first failure must leave no lock behind
				if _, err := countAndAdd(t, s, mark("a", 0, time.Hour)); !isClear(err) || strings.Contains(err.Error(), "timeout") {
					t.Errorf("got %v", err)
				}
			}
			must(t, s.Clear(t.Context()))
			if n, err := countAndAdd(t, s, mark("a", 0, time.Hour)); n != 0 || err != nil {
				t.Errorf("after clearing: %d, %v", n, err)
			}
		})
	}
}

func TestNoLostPageGivesAWrongCount(t *testing.T) {
	s, whole := filled(t)
	random, failures := rand.NewChaCha8([32]byte{}), 0
	// A page's first 16 bytes name it. With them intact, bbolt follows wild offsets.
	for _, kept := range []int{0, 16} {
		for page := 2; page < len(whole)/pageSize; page++ {
			data := slices.Clone(whole)
			if _, _ = random.Read(data[page*pageSize+kept : (page+1)*pageSize]); kept > 0 && data[page*pageSize+8] == 0x10 {
				continue // the list of free pages, which only a later commit would trip over
			}
			must(t, os.WriteFile(s.path, data, 0o600))
			marks, err := s.Marks(t.Context(), start)
			if err == nil && len(marks) != stored || err != nil && !isClear(err) {
				t.Errorf("page %d: %d marks, %v", page, len(marks), err)
			}
			if err != nil {
				failures++
			}
			if n, err := countAndAdd(t, s, mark("a", 0, time.Hour)); err == nil && n != stored || err != nil && !isClear(err) {
				t.Errorf("page %d: a count of %d, %v", page, n, err)
			}
		}
	}
	if failures == 0 {
		t.Error("no damage was met")
	}
}

func TestAFileThatIsCutWhileOpenIsAFailure(t *testing.T) {
	s, _ := filled(t)
	tx, err := s.Begin(t.Context(), start, nil)
	must(t, err)
	defer tx.Close()
	if err := os.Truncate(s.path, 0); err != nil {
		t.Skip("this system does not cut a mapped file:", err)
	}
	if _, err := tx.Count(mark("a", 1, 0)); !isClear(err) {
		t.Errorf("got %v", err)
	}
}

func edit(t *testing.T, s *Store, change func(*bbolt.Tx) error) {
	db, err := bbolt.Open(s.path, 0o600, nil)
	must(t, err)
	must(t, db.Update(change))
	must(t, db.Close())
}

func TestListingFindsAWrongSum(t *testing.T) {
	s, _ := filled(t)
	edit(t, s, func(tx *bbolt.Tx) error {
		return scopeBucket{tx.Bucket([]byte(scopesBucket)).Bucket([]byte("a"))}.increase(sumKey("n", ""), -1)
	})
	if _, err := s.Marks(t.Context(), start); !isClear(err) {
		t.Errorf("got %v", err)
	}
}

func TestANewerFormatIsRefused(t *testing.T) {
	s, _ := filled(t)
	edit(t, s, func(tx *bbolt.Tx) error { return tx.Bucket([]byte(formatBucket)).Put([]byte("version"), []byte("2")) })
	if _, err := countAndAdd(t, s, mark("a", 0, time.Hour)); err == nil || !strings.Contains(err.Error(), `has format "2", and this celgate reads format 1: upgrade`) {
		t.Errorf("got %v", err)
	}
}

func TestOldSessionsAreRemoved(t *testing.T) {
	s, clock := New(filepath.Join(t.TempDir(), "memory.db")), time.Now()
	s.now = func() time.Time { return clock }
	add := func(scope string, life time.Duration) {
		_, err := countAndAdd(t, s, mark(scope, 0, life))
		must(t, err)
	}
	for i := range 10 {
		add(fmt.Sprint("old", i), time.Hour)
	}
	add("renewed", time.Hour)
	add("renewed", 72*time.Hour)
	add("renewed", time.Minute)
	clock = clock.Add(48 * time.Hour)
	for range 3 {
		add("new", time.Hour)
	}
	var left []string
	edit(t, s, func(tx *bbolt.Tx) error {
		return tx.Bucket([]byte(scopesBucket)).ForEachBucket(func(name []byte) error {
			left = append(left, string(name))
			return nil
		})
	})
	if !slices.Equal(left, []string{"new", "renewed"}) {
		t.Errorf("the file has the scopes %q", left)
	}
}

func TestReadingMakesNoFile(t *testing.T) {
	s := New(filepath.Join(t.TempDir(), "memory.db"))
	tx, err := s.Begin(t.Context(), start, nil)
	must(t, err)
	n, err := tx.Count(mark("a", 0, 0))
	must(t, err)
	must(t, tx.Commit([]eval.Mark{{Scope: "a", Name: "n"}}, nil))
	if tx.Close(); n != 0 || s.Exists() {
		t.Errorf("a count of %d; file made: %v", n, s.Exists())
	}
}
