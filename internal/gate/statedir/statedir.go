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
)

// Dir returns the directory for the user's state. It may not exist yet.
func Dir() (string, error) {
	if base := os.Getenv("XDG_STATE_HOME"); filepath.IsAbs(base) {
		return filepath.Join(base, "celgate"), nil
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".local", "state", "celgate"), err
}

// ProbeSession is the session of test events, which do not count as a host firing.
const ProbeSession = "celgate-doctor"

// NoteFired records that a host has called the hook, as the time of an empty file.
func NoteFired(host string) error {
	dir, err := Dir()
	if err != nil {
		return err
	}
	path, now := filepath.Join(dir, "fired", host), time.Now()
	if err := os.Chtimes(path, now, now); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return write(path, nil)
}

// LastFired returns when a host last called the hook, or the zero time.
func LastFired(host string) time.Time {
	dir, err := Dir()
	if err != nil {
		return time.Time{}
	}
	info, err := os.Stat(filepath.Join(dir, "fired", host))
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// NoteBackgroundFailure keeps the latest failure of a hook that ran after its host had been answered.
func NoteBackgroundFailure(text string) error {
	dir, err := Dir()
	if err != nil {
		return err
	}
	return write(filepath.Join(dir, "background-failure"), []byte(time.Now().Format(time.RFC3339)+" "+text+"\n"))
}

// LastBackgroundFailure returns the time and text of that failure, or "".
func LastBackgroundFailure() string {
	dir, err := Dir()
	if err != nil {
		return ""
	}
	text, _ := os.ReadFile(filepath.Join(dir, "background-failure"))
	return string(text)
}

// NoteWithheld remembers, for a conversation, why an output must not reach the model.
func NoteWithheld(thread, reason string) error {
	path, err := withheldPath(thread)
	if err != nil {
		return err
	}
	return write(path, []byte(reason))
}

// TakeWithheld returns and forgets that reason, if there is one.
func TakeWithheld(thread string) (reason string, found bool) {
	path, err := withheldPath(thread)
	if err != nil {
		return "", false
	}
	text, _ := os.ReadFile(path)
	return string(text), os.Remove(path) == nil || len(text) > 0
}

func withheldPath(thread string) (string, error) {
	dir, err := Dir()
	return filepath.Join(dir, "withheld", fmt.Sprintf("%x", sha256.Sum256([]byte(thread)))), err
}

func write(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o600)
}
