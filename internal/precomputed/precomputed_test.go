//go:build unix

package precomputed

import (
	"crypto/sha256"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"
)

func numbers(count int) Table {
	records := Records{}
	for i := range count {
		var w Writer
		w.Int(i * -1000)
		records[KeyOf("number", strconv.Itoa(i))] = w
	}
	return records.Table()
}

func TestFind(t *testing.T) {
	table := numbers(100)
	for i := range 100 {
		if r := table.Find(KeyOf("number", strconv.Itoa(i))); r == nil || r.Int() != i*-1000 {
			t.Errorf("record %d is lost", i)
		}
	}
	for _, table := range []Table{"", numbers(0), table} {
		if table.Find(KeyOf("number1", "")) != nil || table.Find("") != nil {
			t.Error("a record was found that nobody wrote")
		}
	}
}

func TestOpenAcceptsOnlyWhatRootWroteWithThisBuild(t *testing.T) {
	table := numbers(3)
	content, err := table.File()
	if err != nil {
		t.Fatal(err)
	}
	written := func(content []byte) string {
		name := filepath.Join(t.TempDir(), "table")
		if err := os.WriteFile(name, content, 0o644); err != nil {
			t.Fatal(err)
		}
		return name
	}
	if os.Geteuid() != 0 {
		if _, err := Open(written(content)); !errors.Is(err, errNotRoots) {
			t.Errorf("a user's file: %v", err)
		}
		t.Skip("the other cases need root")
	}
	if got, err := Open(written(content)); got != table {
		t.Fatalf("root's file: %v", err)
	}
	fill := func(content []byte) func(string) error {
		return func(name string) error { return os.WriteFile(name, content, 0o644) }
	}
	other := []byte("celgate v0.1.0\n" + table)
	sum := sha256.Sum256(other)
	for name, tt := range map[string]struct {
		change func(string) error
		want   error
	}{
		"a user's":      {func(name string) error { return os.Chown(name, 1000, 0) }, errNotRoots},
		"a group's":     {func(name string) error { return os.Chmod(name, 0o664) }, errNotRoots},
		"everyone's":    {func(name string) error { return os.Chmod(name, 0o646) }, errNotRoots},
		"a pipe":        {func(name string) error { return errors.Join(os.Remove(name), syscall.Mkfifo(name, 0o644)) }, errNotRoots},
		"a link":        {func(name string) error { return errors.Join(os.Remove(name), os.Symlink(written(content), name)) }, syscall.ELOOP},
		"empty":         {fill(nil), errDamaged},
		"cut short":     {fill(content[:len(content)-1]), errDamaged},
		"changed":       {fill(append([]byte("C"), content[1:]...)), errDamaged},
		"another build": {fill(append(other, sum[:]...)), errOtherBuild},
	} {
		file := written(content)
		if err := tt.change(file); err != nil {
			t.Fatal(err)
		}
		if got, err := Open(file); got != "" || !errors.Is(err, tt.want) {
			t.Errorf("%s: %v, want %v", name, err, tt.want)
		}
	}
}
