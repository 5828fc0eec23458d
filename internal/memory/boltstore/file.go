package boltstore

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/fnv"
	"io/fs"
	"os"
	"runtime/debug"
	"syscall"
	"time"

	"go.etcd.io/bbolt"
)

// The top level of the file.
const (
	formatBucket   = "format"   // has the key "version"
	scopesBucket   = "scopes"   // a bucket for each scope: see scopeBucket
	removalsBucket = "removals" // a key for each scope: when to remove it, and then its name

	version  = "1"
	pageSize = 4096
)

// create makes the file in one step, so that an empty or short one is always damage.
func create(path string) error {
	temporary := path + ".new"
	_ = os.Remove(temporary) // one that a killed process left
	db, err := bbolt.Open(temporary, 0o600, &bbolt.Options{PageSize: pageSize})
	if err != nil {
		return err
	}
	err = db.Update(func(tx *bbolt.Tx) error {
		for _, name := range []string{formatBucket, scopesBucket, removalsBucket} {
			if _, err := tx.CreateBucket([]byte(name)); err != nil {
				return err
			}
		}
		return tx.Bucket([]byte(formatBucket)).Put([]byte("version"), []byte(version))
	})
	if err = errors.Join(err, db.Close()); err != nil {
		return err
	}
	return os.Rename(temporary, path)
}

func (t *transaction) open() error {
	var found string
	err := t.guard(func() (err error) {
		t.db, err = bbolt.Open(t.store.path, 0o600, &bbolt.Options{
			NoSync: true, NoGrowSync: true, NoStatistics: true, OpenFile: t.openChecked,
			Timeout: time.Second, // only another program could have bbolt's own lock
		})
		if err != nil {
			return err
		}
		if t.tx, err = t.db.Begin(true); err != nil {
			return err
		}
		format := t.tx.Bucket([]byte(formatBucket))
		if format == nil {
			return errors.New("it is not a store of celgate's")
		}
		found = string(format.Get([]byte("version")))
		return nil
	})
	if err == nil && found != version {
		return fmt.Errorf("%s has format %.20q, and this celgate reads format %s: upgrade celgate, or %s", t.store.path, found, version, wayOut)
	}
	return err
}

func (t *transaction) openChecked(name string, flag int, mode fs.FileMode) (*os.File, error) {
	file, err := os.OpenFile(name, flag&^os.O_CREATE, mode)
	if err != nil {
		return nil, err
	}
	if err := checkHeaders(file); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	t.file = file
	return file, nil
}

// checkHeaders finds the damage that bbolt would pass over in silence. It takes an empty
// file for a new one, and goes back by one commit if the newer of its two headers is bad.
func checkHeaders(file *os.File) error {
	// The places of bbolt's fields in a header page.
	const start, pages, checksum, end = 16, 56, 72, 80
	info, err := file.Stat()
	if err != nil {
		return err
	}
	errShort := errors.New("it is cut short")
	if info.Size() < 2*pageSize {
		return errShort
	}
	for page := range int64(2) {
		var header [end]byte
		if _, err := file.ReadAt(header[:], page*pageSize); err != nil {
			return err
		}
		sum := fnv.New64a()
		sum.Write(header[start:checksum])
		if sum.Sum64() != binary.NativeEndian.Uint64(header[checksum:]) {
			return errors.New("a header has the wrong checksum")
		}
		if binary.NativeEndian.Uint64(header[pages:]) > uint64(info.Size()/pageSize) {
			return errShort
		}
	}
	return nil
}

const wayOut = "run 'celgate memory clear --all' to start afresh"

// guard runs work on the file. bbolt trusts what it has mapped into memory, so damage shows as a panic or a fault.
func (t *transaction) guard(work func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("%v", r)
		}
		if _, fromSystem := errors.AsType[syscall.Errno](err); fromSystem {
			err = fmt.Errorf("%s cannot be used: %w", t.store.path, err)
		} else if err != nil {
			err = fmt.Errorf("%s is damaged (%.200s): %s", t.store.path, err.Error(), wayOut)
		}
	}()
	return work()
}
