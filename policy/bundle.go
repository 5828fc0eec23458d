package policy

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/celgate/celgate/internal/bundle/installed"
	"github.com/celgate/celgate/internal/loadcode"
	"github.com/celgate/celgate/internal/precomputed"
)

func init() {
	installed.StateOf = func(origin any) *installed.State {
		o, _ := origin.(Origin)
		return o.bundle
	}
}

func isBundle(entry fs.DirEntry) bool {
	return entry.Name() == installed.Dir || entry.Name() == installed.Marker
}

// bundle reads the bundle that was synced into dir. It reads the state once, and a
// version's files never change, so a swap meanwhile cannot give it a mixture.
func (l *loader) bundle(dir string) *unit {
	home := l.store.join(dir, installed.Dir)
	stateFile := l.store.join(home, installed.StateFile)
	state, err := l.bundleState(stateFile)
	if err != nil {
		return l.damaged(stateFile, err)
	}
	// No other layer may have a table: a project's trust record, for one, would not cover it.
	if _, isOS := l.store.(osStore); isOS && dir == installed.SystemDir() {
		state.Precomputed, _ = precomputed.Open(filepath.Join(home, state.Dir, installed.PrecomputedFile)) // the source will do
		l.precomputed = state.Precomputed
	}
	root := l.store.join(l.store.join(home, state.Dir), installed.PolicyDir)
	unread := make(map[string]installed.File, len(state.Files))
	for name, file := range state.Files {
		unread[l.store.join(root, name)] = file
	}
	u := l.path(root, nil, false)
	u.reach(map[*unit]bool{}, func(part *unit) {
		if part.file == nil || part.file.Origin.sum == "" { // a directory or a pack
			return
		}
		if part.file.Origin.sum != unread[part.name].SHA256 {
			l.damaged(part.name, errors.New("this file is not as it was signed"))
		}
		part.file.Origin.bundle = state
		delete(unread, part.name)
	})
	// Scripts may be large, and few calls run one. Sync and doctor compare their content.
	for _, name := range slices.Sorted(maps.Keys(unread)) {
		if info, err := l.store.stat(name); err != nil {
			return l.damaged(name, err)
		} else if !info.Mode().IsRegular() || info.Size() != unread[name].Size {
			return l.damaged(name, errors.New("this file is not as it was signed"))
		}
	}
	return u
}

func (l *loader) bundleState(name string) (*installed.State, error) {
	if info, err := l.store.stat(name); err == nil && !info.Mode().IsRegular() {
		return nil, errors.New("not a regular file")
	}
	data, err := readAtMost(l.store, name, maxBytes)
	// Windows refuses to open a file in the moment that it is being replaced.
	for pause := time.Millisecond; err != nil && runtime.GOOS == "windows" && pause < 200*time.Millisecond; pause *= 2 {
		time.Sleep(pause)
		data, err = readAtMost(l.store, name, maxBytes)
	}
	if err != nil {
		return nil, err
	}
	return installed.ParseState(data)
}

func (l *loader) damaged(name string, err error) *unit {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	fault := Diagnostic{Position: Position{File: name}, Message: fmt.Sprintf("the bundle cannot be read: %v", err)}
	if !errors.Is(err, installed.ErrNewer) {
		fault.Code, fault.Message = loadcode.Damaged, fmt.Sprintf("the bundle is damaged: %v", err)
		fault.Hint = "'celgate bundle sync' repairs it"
	}
	l.failures++
	l.faults = append(l.faults, fault)
	return &unit{name: name, faulty: true}
}
