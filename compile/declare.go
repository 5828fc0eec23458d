package compile

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/celgate/celgate/internal/celenv"
	"github.com/celgate/celgate/internal/compiled"
	"github.com/celgate/celgate/internal/events"
	"github.com/celgate/celgate/policy"
)

// maxHooks is the loader's limit, held here for policies built from Go values.
const maxHooks = 100_000

// declare compiles everything in the files but their hooks, and lists those as bare rules.
func (c *compiler) declare(files []policy.File) {
	views := c.viewsOf(files)
	layers := map[string]int{}
	c.out.Files = make([]compiled.File, len(files))
	for i := range files {
		file := &c.out.Files[i]
		file.File = new(files[i])
		if _, ok := layers[file.File.Layer]; !ok {
			layers[file.File.Layer] = len(layers)
		}
		file.Layer = layers[file.File.Layer]
		at := place{origin: file.Origin, file: file.Name, owner: "policy"}
		c.declareEvents(file, at.field("events"))
		c.declareUnit(file, views[i], at)
		c.declareHooks(file)
		if len(c.out.Rules) > maxHooks {
			c.fault(at, fmt.Sprintf("more than the limit of %d hooks", maxHooks), "")
			c.out.Rules = nil
			return
		}
	}
	c.out.Layers = len(layers)
	c.declareMarks()
}

func (c *compiler) declareEvents(file *compiled.File, at place) {
	for _, name := range slices.Sorted(maps.Keys(file.Events)) {
		switch _, builtin := events.Lookup(name); {
		case name == "":
			c.fault(at, "an event needs a name", "")
		case file.Events[name].Deadline < 0:
			c.fault(at.field(name, "deadline"), "a deadline cannot be negative", "")
		case !builtin:
			c.declared[name] = true
		}
	}
}

func (c *compiler) declareUnit(file *compiled.File, view *celenv.View, at place) {
	var err error
	if file.Unit, err = c.newUnit(file, view); err != nil {
		c.fault(at.field("params"), err.Error(), "")
		file.Unit = c.plain
	}
	for _, v := range file.Unit.Variables() {
		if len(v.Faults) > 0 {
			at.owner = fmt.Sprintf("variable %q", v.Name)
			c.faultsIn(at.field("variables", v.Name), v.Faults...)
		}
	}
}

// declareHooks gives every hook a name that is unique in its file.
func (c *compiler) declareHooks(file *compiled.File) {
	file.Hooks = slices.Clone(file.Hooks)
	taken := make(map[string]bool, len(file.Hooks))
	for i := range file.Hooks {
		hook := &file.Hooks[i]
		rule := &compiled.Rule{ID: len(c.out.Rules), Hook: hook, Action: hook.Action(), File: file}
		c.out.Rules = append(c.out.Rules, rule)
		if hook.Name != "" && taken[hook.Name] {
			c.fault(placeOf(rule).field("name"), fmt.Sprintf("the name %q is used twice in this file", hook.Name), "rename one of the hooks")
		}
		taken[hook.Name] = true
	}
	for i := range file.Hooks {
		hook := &file.Hooks[i]
		if hook.Name != "" {
			continue
		}
		hook.Name = "hook-" + strconv.Itoa(i+1)
		for taken[hook.Name] {
			hook.Name += "'"
		}
	}
}

func placeOf(r *compiled.Rule) place {
	return place{origin: r.Hook.Origin, file: r.File.Name, owner: "hook " + strconv.Quote(r.Hook.Name)}
}
