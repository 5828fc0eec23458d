package compile

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/celgate/celgate/internal/bundle/installed"
	"github.com/celgate/celgate/internal/celenv"
	"github.com/celgate/celgate/internal/compiled"
	"github.com/celgate/celgate/internal/compiled/index"
	"github.com/celgate/celgate/internal/precomputed"
	"github.com/celgate/celgate/policy"
)

// This file saves and restores the four things that cost time to compile: a file's variables, a
// matcher, a condition and a template. Only what compiled without a fault or a warning is saved,
// so every message still comes from the source. What a record depends on is in its key, except
// for the file's view, which is filled in, and the marks of its layer, which are checked again.

//go:generate go test -run TestPrecomputedPacksAreCurrent -update

func init() { compiled.Precompute = precompute }

func precompute(records precomputed.Records, p *policy.Policy) error {
	c, err := newCompiler(p, nil)
	if err != nil {
		return err
	}
	c.records = records
	c.declare(p.Files)
	c.compileRules()
	c.compileExceptions()
	return nil
}

// tablesFor returns the packs' table, and any that the loader accepted from a bundle.
func tablesFor(p *policy.Policy) []precomputed.Table {
	tables := []precomputed.Table{precomputed.Packs}
	var last *installed.State
	for i := range p.Files {
		if state := installed.StateOf(p.Files[i].Origin); state != nil && state != last {
			tables, last = append(tables, state.Precomputed), state
		}
	}
	return tables
}

// keyOf returns the key of a record, or "" if this compiler neither saves nor restores.
func (c *compiler) keyOf(parts ...string) precomputed.Key {
	if c.tables == nil && c.records == nil {
		return ""
	}
	return precomputed.KeyOf(parts...)
}

// find returns a reader of a record, or nil.
func (c *compiler) find(key precomputed.Key) *precomputed.Reader {
	for _, table := range c.tables {
		if r := table.Find(key); r != nil {
			return r
		}
	}
	return nil
}

// save adds a record if this compiler is precomputing, and write reports that the record is whole.
func (c *compiler) save(key precomputed.Key, write func(*precomputed.Writer) bool) {
	if c.records == nil || key == "" {
		return
	}
	var w precomputed.Writer
	if write(&w) {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.records[key] = w
	}
}

// newUnit compiles a file's variables, or restores them.
func (c *compiler) newUnit(file *compiled.File, view *celenv.View) (*celenv.Unit, error) {
	var key precomputed.Key
	if c.tables != nil || c.records != nil {
		key = celenv.UnitKey(file.Params, file.Variables)
	}
	if r := c.find(key); r != nil {
		c.unitKeys[file], c.restoredRecalls[file] = key, r.Texts()
		return celenv.RestoreUnit(view, file.Params, file.Variables, r)
	}
	unit, err := celenv.NewUnit(view, file.Params, file.Variables)
	if err != nil {
		return nil, err
	}
	c.save(key, func(w *precomputed.Writer) bool {
		var recalls []string
		for _, v := range unit.Variables() {
			if v.Expr != nil {
				recalls = union(recalls, v.Expr.MarkNames())
			}
		}
		w.Texts(recalls)
		saved := unit.Save(w)
		if saved {
			c.unitKeys[file] = key
		}
		return saved
	})
	return unit, nil
}

// remembersAll reports whether the file's layer remembers each of the marks.
func remembersAll(file *compiled.File, names []string) bool {
	return !slices.ContainsFunc(names, func(name string) bool { return file.MarkScopes[name] == "" })
}

func (c *compiler) saveMatcher(key precomputed.Key, m *matcher, x *celenv.Expr) {
	c.save(key, func(w *precomputed.Writer) bool {
		c.fields.save(w, m.needs)
		return len(m.faults) == 0 && !m.accidental && x.Save(w)
	})
}

func (c *compiler) restoreMatcher(key precomputed.Key, m *matcher) bool {
	r := c.find(key)
	if r != nil {
		m.needs, m.program = c.fields.restore(r, c.plain.View), c.plain.RestoreProgram(r)
	}
	return r != nil
}

// textKey returns the key of one of the hook's texts, or "" if its file's variables have no record.
func (h *hookCompiler) textKey(kind, text string) precomputed.Key {
	unit, ok := h.compiler.unitKeys[h.File]
	if !ok {
		return ""
	}
	parts := append(make([]string, 0, 8), kind, string(unit), text, strconv.FormatBool(h.Hook.LenientIf), strconv.FormatBool(h.filtersOnTool()))
	return precomputed.KeyOf(append(parts, h.Hook.Events...)...)
}

// findRecalling returns the rest of a record that starts with the marks that it reads, and notes those.
// It returns nil if one of them is unknown, so that compiling reports it.
func (h *hookCompiler) findRecalling(key precomputed.Key) *precomputed.Reader {
	r := h.compiler.find(key)
	if r == nil {
		return nil
	}
	recalls := r.Texts()
	if !remembersAll(h.File, recalls) {
		return nil
	}
	h.Recalls = union(h.Recalls, recalls)
	return r
}

func (h *hookCompiler) saveCondition(key precomputed.Key, x *celenv.Expr, needs index.Needs) {
	h.compiler.save(key, func(w *precomputed.Writer) bool {
		w.Texts(x.MarkNames())
		w.Uint(uint64(x.Reads))
		h.compiler.fields.save(w, needs)
		return x.Save(w)
	})
}

func (h *hookCompiler) restoreCondition(key precomputed.Key, text string) (needs index.Needs, ok bool) {
	r := h.findRecalling(key)
	if r == nil {
		return nil, false
	}
	h.Condition, h.Reads = text, celenv.Names(r.Uint())
	needs, h.If = h.compiler.fields.restore(r, h.File.Unit.View), h.File.Unit.RestoreProgram(r)
	return needs, true
}

// templateKey is "" for a plain text, which costs nothing to compile.
func (h *hookCompiler) templateKey(text string) precomputed.Key {
	if !strings.Contains(text, celenv.TemplateOpen) {
		return ""
	}
	return h.textKey("template", text)
}

func (h *hookCompiler) saveTemplate(key precomputed.Key, t *celenv.Template, exprs []celenv.Embedded) {
	h.compiler.save(key, func(w *precomputed.Writer) bool {
		var recalls []string
		for _, x := range exprs {
			recalls = union(recalls, x.MarkNames())
		}
		w.Texts(recalls)
		return celenv.SaveTemplate(w, t, exprs)
	})
}

// save writes needs with their fields spelled out, since each policy numbers those anew.
func (t *fieldTable) save(w *precomputed.Writer, needs index.Needs) {
	w.Int(len(needs))
	for _, clause := range needs {
		w.Int(len(clause))
		for i, term := range clause {
			if w.Branch(i == 0 || term.Field != clause[i-1].Field) {
				f := t.field(term)
				w.Uint(uint64(f.Root))
				w.Texts(f.Path)
				w.Bool(f.Presence)
				w.Int(f.Optional)
				w.Text(f.Default)
			}
			w.Int(int(term.Op))
			w.Text(term.Text)
			w.Uint(uint64(math.Float32bits(term.Odds)))
		}
	}
}

func (t *fieldTable) restore(r *precomputed.Reader, view *celenv.View) index.Needs {
	var field int
	term := func() index.Term {
		if r.Bool() {
			field = t.id(celenv.Field{View: view, Root: celenv.Names(r.Uint()), Path: r.Texts(), Presence: r.Bool(), Optional: r.Int(), Default: r.Text()})
		}
		return index.Term{Field: field, Op: index.Op(r.Int()), Text: r.Text(), Odds: math.Float32frombits(uint32(r.Uint()))}
	}
	return precomputed.List(r, func() index.Clause { return precomputed.List(r, term) })
}
