package policy

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/celgate/celgate/internal/bundle/installed"
	"github.com/celgate/celgate/internal/encoding/configtree"
	"github.com/celgate/celgate/internal/loadcode"
	"github.com/celgate/celgate/internal/precomputed"
	"github.com/celgate/celgate/internal/text/suggest"
)

// The limits on a whole policy.
const (
	maxBytes    = installed.MaxBytes
	maxHooks    = 100_000
	maxUseDepth = 64
)

// Load reads a policy from files, directories and packs named "builtin/NAME".
// A directory stands for its YAML, TOML and JSON files in name order, without
// test suites (*_test.*), after the bundle that was synced into it, if any.
// Other systems' hook files are recognised by structure.
//
// An error is a [Diagnostics] that holds every fault. The policy is returned
// even then, so that compiling it can find the rest: see [Policy.Faults].
func Load(sources ...string) (*Policy, error) {
	return load(osStore{}, sources)
}

// LoadFS is like [Load], but reads fsys, which no `use` can leave except for a
// built-in pack. Whether symbolic links can is up to fsys: see [os.Root.FS].
func LoadFS(fsys fs.FS, sources ...string) (*Policy, error) {
	return load(fsStore{fsys}, sources)
}

// Parse is like [Load], but reads one file from data. The extension of name
// gives its syntax, which is YAML by default. It can use only built-in packs.
func Parse(name string, data []byte) (*Policy, error) {
	l := newLoader(noStore{})
	return l.result(l.parse(name, data))
}

func load(files store, sources []string) (*Policy, error) {
	l := newLoader(files)
	units := make([]*unit, len(sources))
	for i, source := range sources {
		units[i] = l.source(source, "", nil)
	}
	return l.result(units...)
}

// A loader works in two passes: it reads each source once into a unit, and
// then emits the unit once for each different way in which it is used.
type loader struct {
	decoder
	store store
	files []File

	units   map[string]*unit // by identity in the store
	reading []*unit          // the chain of uses that is being read
	visited map[variant]bool
	emitted map[variant]bool
	copies  map[*unit][]emission
	infra   ownInfra

	precomputed precomputed.Table // of the system's bundle, once that is being read

	bytes, hooks int
	full         bool // a limit was passed
}

// A unit is a file as it was written, or a directory, which only uses others.
type unit struct {
	name    string
	file    *File
	dialect dialect
	size    int
	uses    []use
	faulty  bool
}

func newLoader(files store) *loader {
	return &loader{
		store: files, units: map[string]*unit{}, copies: map[*unit][]emission{},
		visited: map[variant]bool{}, emitted: map[variant]bool{},
	}
}

// result emits the units that the caller named.
func (l *loader) result(units ...*unit) (*Policy, error) {
	for _, u := range units {
		l.emit(u, settings{})
	}
	l.tuneOwnInfra()
	l.warnOfDefeatedDisables()
	p := &Policy{Files: l.files, Warnings: l.warnings.sorted(), Faults: l.faults.sorted()}
	if len(p.Faults) > 0 {
		return p, p.Faults
	}
	return p, nil
}

// refuse records why a source cannot be loaded: at the entry that uses it, if
// there is one. It returns a unit to stand for the source.
func (l *loader) refuse(name string, at *configtree.Node, hint string, err error) *unit {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	before := len(l.faults)
	if at != nil {
		l.fail(at, hint, "cannot use %s: %v", name, err)
	} else {
		l.failures++
		l.faults = append(l.faults, Diagnostic{Position: Position{File: name}, Message: err.Error(), Hint: hint})
	}
	if len(l.faults) > before && errors.Is(err, loadcode.ErrOutside) {
		l.faults[before].Code = loadcode.Outside
	}
	return &unit{name: name, faulty: true}
}

func (l *loader) notice(name, hint, message string) {
	l.warnings = append(l.warnings, Diagnostic{Position: Position{File: name}, Message: message, Hint: hint})
}

// noticeEmpty warns of a source that has probably lost its content.
func (l *loader) noticeEmpty(name, hint, message string) {
	l.warnings = append(l.warnings, Diagnostic{Position: Position{File: name}, Code: loadcode.Empty, Message: message, Hint: hint})
}

// charge counts towards the limits, and reports whether they still hold.
func (l *loader) charge(name string, bytes, hooks int) bool {
	if l.full {
		return false
	}
	l.bytes, l.hooks = l.bytes+bytes, l.hooks+hooks
	if l.bytes > maxBytes {
		l.refuse(name, nil, "", fmt.Errorf("the policy is larger than the limit of %d MiB in all, with aliases and uses expanded", maxBytes>>20))
	} else if l.hooks > maxHooks {
		l.refuse(name, nil, "", fmt.Errorf("the policy has more than the limit of %d hooks in all", maxHooks))
	}
	l.full = l.bytes > maxBytes || l.hooks > maxHooks
	return !l.full
}

// source reads what the caller names, or what the file from uses at the node at.
func (l *loader) source(name, from string, at *configtree.Node) *unit {
	if configtree.IsPack(name) {
		l.infra.named = l.infra.named || name == infraPack && from != recommendedPack
		return l.once(name, name, at, func() *unit { return l.pack(name, at) })
	}
	resolved, err := l.store.resolve(name, from)
	if err != nil {
		return l.refuse(name, at, packHint(name), err)
	}
	return l.path(resolved, at, at == nil)
}

// once returns the unit with the given identity, reading it if it is new.
func (l *loader) once(identity, name string, at *configtree.Node, read func() *unit) *unit {
	if l.full {
		return &unit{name: name, faulty: true}
	}
	u := l.units[identity]
	if start := slices.Index(l.reading, u); start >= 0 {
		var chain []string
		for _, link := range l.reading[start:] {
			chain = append(chain, link.name)
		}
		return l.refuse(name, at, "", fmt.Errorf("it uses itself: %s -> %s", strings.Join(chain, " -> "), name))
	}
	if u != nil {
		return u
	}
	if len(l.reading) == maxUseDepth {
		return l.refuse(name, at, "", fmt.Errorf("uses are nested deeper than the limit of %d", maxUseDepth))
	}
	u = &unit{name: name}
	l.units[identity], l.reading = u, append(l.reading, u)
	*u = *read()
	l.reading = l.reading[:len(l.reading)-1]
	return u
}

// path reads a file or a directory. Only the caller may name a pipe or a
// device: one that a policy named could keep the loader waiting for ever.
func (l *loader) path(name string, at *configtree.Node, byCaller bool) *unit {
	info, err := l.store.stat(name)
	if err != nil {
		return l.refuse(name, at, packHint(name), err)
	}
	return l.once(l.store.identity(name), name, at, func() *unit {
		if info.IsDir() {
			return l.directory(name, at)
		}
		if _, isOS := l.store.(osStore); !info.Mode().IsRegular() && (!byCaller || !isOS) {
			return l.refuse(name, at, "", errors.New("not a regular file"))
		}
		if info.Size() > maxBytes {
			l.charge(name, maxBytes+1, 0)
			return &unit{name: name, faulty: true}
		}
		data, err := readAtMost(l.store, name, maxBytes+1)
		if err != nil {
			return l.refuse(name, at, "", err)
		}
		return l.parse(name, data)
	})
}

func (l *loader) directory(dir string, at *configtree.Node) *unit {
	entries, err := l.store.readDir(dir)
	if err != nil {
		return l.refuse(dir, at, "", err)
	}
	u := &unit{name: dir}
	if slices.ContainsFunc(entries, isBundle) {
		u.uses = append(u.uses, use{unit: l.bundle(dir)})
	}
	for _, entry := range entries {
		base, name := entry.Name(), l.store.join(dir, entry.Name())
		switch syntax, known := configtree.SyntaxOf(base); {
		case entry.IsDir() || isSuite(base) || isLitter(base) || isBundle(entry):
		case known && syntax != configtree.FrontMatter:
			u.uses = append(u.uses, use{unit: l.path(name, at, false)})
		case isNearMiss(base):
			l.notice(name, "if it is a policy, end its name in .yaml, .toml or .json", "this file is not loaded")
		}
	}
	if len(u.uses) == 0 {
		notice := l.noticeEmpty
		if at != nil { // a used directory may well be waiting for files
			notice = l.notice
		}
		notice(dir, "policy files end in .yaml, .toml or .json, and subdirectories are not read", "this directory has no policy files")
	}
	return u
}

func isSuite(name string) bool {
	return strings.HasSuffix(strings.TrimSuffix(name, path.Ext(name)), "_test")
}

// isLitter reports whether an editor or a file manager made the file for itself.
func isLitter(name string) bool {
	return strings.HasPrefix(name, ".#") || strings.HasPrefix(name, "._") || strings.HasSuffix(name, ".swp")
}

// isNearMiss reports whether a policy's extension is mistyped, or has more after it.
func isNearMiss(name string) bool {
	for _, ext := range strings.Split(strings.ToLower(name), ".")[1:] {
		// A likeness that starts with another letter, as xml's does, is chance.
		near := suggest.Nearest(strings.TrimRight(ext, " ~"), []string{"yaml", "yml", "toml", "json"})
		if near != "" && near[0] == ext[0] && !slices.Contains([]string{"jsonl", "js", "tmpl"}, ext) {
			return true
		}
	}
	return false
}

// parse decodes a file, and reads what it uses.
func (l *loader) parse(name string, data []byte) *unit {
	sum, before := sha256.Sum256(data), len(l.warnings)
	document := configtree.Restore(l.precomputed, name, sum, maxBytes-l.bytes)
	if document == nil {
		document = configtree.Parse(name, data, maxBytes-l.bytes)
	}
	u := l.decode(name, l.store.identity(name), document)
	if u.file != nil {
		u.file.Origin.sum = hex.EncodeToString(sum[:])
	}
	// Blank covers the white space and byte order marks of every encoding that is read.
	const blank = " \t\r\n\x00\xef\xbb\xbf\xff\xfe"
	if !u.faulty && !slices.ContainsFunc(data, func(b byte) bool { return strings.IndexByte(blank, b) < 0 }) {
		l.warnings = l.warnings[:before]
		l.noticeEmpty(name, "restore it, remove it, or write a comment in it", "this file is empty, so it has no hooks")
	}
	return u
}

func (l *loader) decode(name, identity string, document *configtree.Document) *unit {
	root := document.Root
	u := &unit{name: name, size: document.Size, faulty: true}
	if !l.charge(name, u.size, 0) {
		return u
	}
	if hooks := root.Get("hooks"); hooks.Is(configtree.List) && len(hooks.Items) > maxHooks {
		l.charge(name, 0, len(hooks.Items))
		return u
	}
	before := l.failures
	for _, fault := range document.Faults[:min(len(document.Faults), maxFaults)] {
		l.failures++
		l.faults = append(l.faults, diagnose(fault.At, fault.Hint, "%s", fault.Message))
	}
	var file File
	var uses []use
	if u.dialect = recognise(name, identity, root); u.dialect == native {
		file, uses = l.native(root)
	} else {
		file = l.lower(u.dialect, name, root)
	}
	file.Name = name
	if file.Log.Path != "" {
		var err error
		if file.Log.Path, err = l.store.onDisk(file.Log.Path, name); err != nil {
			l.fail(root.Get("log").Get("path"), "", "%v", err)
		}
	}
	u.faulty = l.failures > before
	if !u.faulty && len(uses)+len(file.Hooks) == 0 && (u.dialect != native || !file.declares()) {
		l.notice(name, "", "this file has no hooks")
	}
	if !l.charge(name, 0, len(file.Hooks)) {
		return u
	}
	for i := range uses {
		uses[i].unit = l.source(uses[i].from, cmp.Or(name, "."), uses[i].at)
		l.checkSettings(&uses[i])
	}
	u.file, u.uses = &file, uses
	return u
}

// declares reports whether the file says anything that other files' hooks feel.
func (f *File) declares() bool {
	return len(f.Events)+len(f.MCPServers)+len(f.Tools)+len(f.Wrappers)+len(f.Programs)+len(f.Secrets) > 0 || f.Log != Log{} || f.NoRecommended ||
		len(f.Exceptions) > 0 || f.NoApprovals
}
