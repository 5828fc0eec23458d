// Package statedir keeps what celgate remembers for a user between runs.
package statedir

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/moby/sys/atomicwriter"
)

// A Dir is the directory of a user's state. It may not exist yet.
// It is empty for a user without a home, for whom nothing can be kept.
type Dir string

// Local returns the directory that this process's environment names.
func Local() Dir {
	if base := os.Getenv("XDG_STATE_HOME"); filepath.IsAbs(base) {
		return Dir(filepath.Join(base, "celgate"))
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return ""
	}
	return Dir(filepath.Join(home, ".local", "state", "celgate"))
}

// path returns the path of a file in the directory. Without a directory it is empty, which no call opens.
func (d Dir) path(name string) string {
	if d == "" {
		return ""
	}
	return filepath.Join(string(d), filepath.FromSlash(name))
}

// Read returns the content of a file, named with forward slashes.
func (d Dir) Read(name string) ([]byte, error) { return os.ReadFile(d.path(name)) }

// List returns the names of the files in a directory, as [Dir.Read] takes them. It leaves out those that are being written.
func (d Dir) List(dir string) (names []string) {
	entries, _ := os.ReadDir(d.path(dir)) // a directory that is missing has none
	for _, entry := range entries {
		if entry.Name()[0] != '.' {
			names = append(names, dir+"/"+entry.Name())
		}
	}
	return names
}

// Remove removes a file.
func (d Dir) Remove(name string) error { return os.Remove(d.path(name)) }

// Write replaces a file in one step. After a kill or on a full disk, and for
// any reader meanwhile, the file is whole: the old one or the new.
func (d Dir) Write(name string, data []byte) error {
	if d == "" {
		return errors.New("there is no home directory to keep state in")
	}
	if err := os.MkdirAll(filepath.Dir(d.path(name)), 0o700); err != nil {
		return err
	}
	return atomicwriter.WriteFile(d.path(name), data, 0o600)
}

// MemoryFile returns the path of the store of marks, or "" if there is no directory.
func (d Dir) MemoryFile() string { return d.path("memory.db") }

// ApprovalsDir returns the path of the store of approvals, or "" if there is no directory.
func (d Dir) ApprovalsDir() string { return d.path("approvals") }

// NoteFired records that a host has called the hook, as the time of an empty file.
func (d Dir) NoteFired(host string) error {
	now := time.Now()
	if err := os.Chtimes(d.path("fired/"+host), now, now); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return d.Write("fired/"+host, nil)
}

// LastFired returns when a host last called the hook, or the zero time.
func (d Dir) LastFired(host string) time.Time {
	info, err := os.Stat(d.path("fired/" + host))
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// NoteBackgroundFailure keeps the latest failure of a hook that ran after its host had been answered.
func (d Dir) NoteBackgroundFailure(text string) error {
	return d.Write("background-failure", []byte(time.Now().Format(time.RFC3339)+" "+text+"\n"))
}

// LastBackgroundFailure returns the time and text of that failure, or "".
func (d Dir) LastBackgroundFailure() string {
	text, _ := d.Read("background-failure")
	return string(text)
}

// NoteWithheld remembers, for a conversation, why an output must not reach the model.
func (d Dir) NoteWithheld(thread, reason string) error {
	return d.Write(withheldName(thread), []byte(reason))
}

// TakeWithheld returns and forgets that reason, if there is one.
func (d Dir) TakeWithheld(thread string) (reason string, found bool) {
	text, _ := d.Read(withheldName(thread))
	return string(text), d.Remove(withheldName(thread)) == nil || len(text) > 0
}

func withheldName(thread string) string {
	return fmt.Sprintf("withheld/%x", sha256.Sum256([]byte(thread)))
}
