package powershell

import (
	"slices"
	"strings"

	"github.com/celgate/celgate/internal/facts/programs"
	"github.com/celgate/celgate/internal/facts/shell"
)

// A boundCall is a call of a cmdlet whose arguments are matched to its parameters.
type boundCall struct {
	invocation
	*programs.Cmdlet
	bindings []binding
	operands []argument // those without a parameter's name
	fits     bool       // every argument has surely found its parameter

	command *shell.Command // once it is recorded
	shell   shell.Bridge   // pays for each search of the bindings
}

// A binding gives a parameter its values. A switch has none, unless it is written -Name:value.
type binding struct {
	name     string
	option   *programs.Option // nil if the cmdlet's entry lacks it
	values   []value
	doubtful bool
}

func (b binding) is(name string) bool {
	return b.option != nil && slices.Contains(b.option.Names, name)
}

func (b binding) isSwitch() bool { return b.option != nil && b.option.Arity == programs.NoValue }

func (b binding) isOff() bool { return b.isSwitch() && len(b.values) == 1 && b.values[0].isFalse() }

func (b binding) role() programs.Role {
	if b.option == nil {
		return ""
	}
	return b.option.Role
}

// has reports whether a parameter is given, and a switch may be on.
func (c *boundCall) has(name string) bool {
	return c.shell.Spend(0, len(c.bindings)) && slices.ContainsFunc(c.bindings, func(b binding) bool { return b.is(name) && !b.isOff() })
}

// get returns the values of the parameters.
func (c *boundCall) get(names ...string) (values []value) {
	if !c.shell.Spend(0, len(c.bindings)) {
		return nil
	}
	for _, b := range c.bindings {
		if slices.ContainsFunc(names, b.is) && c.shell.Spend(len(b.values), 0) {
			values = append(values, b.values...)
		}
	}
	return values
}

// given returns the values of a parameter, or else the input.
func (c *boundCall) given(name string) []value {
	if c.has(name) {
		return c.get(name)
	}
	if !c.shell.Spend(len(c.input.items), 0) {
		return nil
	}
	return c.input.items
}

// bind matches arguments to parameters. After a parameter that is not listed, a value may
// be that parameter's or an operand. So each later operand counts for every position that it could have.
func (in *interpreter) bind(cmdlet *programs.Cmdlet, call invocation) *boundCall {
	c := &boundCall{invocation: call, Cmdlet: cmdlet, fits: true, shell: in.shell}
	var doubts []int // how many doubtful operands precede each one
	doubtful, ended := 0, false
	for i := 0; i < len(call.args); i++ {
		arg := call.args[i]
		valueFollows := i+1 < len(call.args) && call.args[i+1].parameter == ""
		switch {
		case arg.bare && arg.value.text == "--" && !ended:
			ended = true
		case ended && arg.parameter != "":
			c.operands, doubts = append(c.operands, argument{value: textValue(in.words([]argument{arg})[0])}), append(doubts, doubtful)
		case arg.parameter == "":
			c.operands, doubts = append(c.operands, arg), append(doubts, doubtful)
			if i > 0 && len(c.bindings) > 0 && call.args[i-1].parameter != "" && !call.args[i-1].attached && c.bindings[len(c.bindings)-1].option == nil {
				doubtful++
			}
		default:
			b := c.parameter(arg.name())
			switch {
			case arg.attached:
				b.values = in.valuesOf(arg.value)
			case b.option == nil && valueFollows:
				b.values = in.items(call.args[i+1].value)
			case b.option != nil && !b.isSwitch() && valueFollows:
				i++
				b.values = in.items(call.args[i].value)
			}
			c.bindings = append(c.bindings, b)
		}
	}
	in.bindOperands(c, doubts)
	in.bindInput(c)
	return c
}

// valuesOf is items, but keeps a null, which turns a switch off.
func (in *interpreter) valuesOf(v value) []value {
	if v.kind == null {
		return []value{v}
	}
	return in.items(v)
}

// parameter finds the parameter that a name stands for. Of several, it takes one that has an effect.
func (c *boundCall) parameter(name string) binding {
	options := c.Parameter(name)
	if len(options) == 1 {
		return binding{name: name, option: options[0]}
	}
	c.fits = false
	for _, o := range options {
		if o.Effect == programs.Recursive {
			return binding{name: name, option: o, doubtful: true}
		}
	}
	return binding{name: name}
}

func (in *interpreter) bindOperands(c *boundCall, doubts []int) {
	free := slices.DeleteFunc(slices.Clone(c.Positions), c.has)
	for i, operand := range c.operands {
		if c.fits = c.fits && (i < len(free) || c.Remaining) && !strings.HasPrefix(operand.value.text, "--"); len(free) == 0 {
			continue
		}
		last := len(free) - 1
		names := free[min(i-doubts[i], last) : min(i, last)+1]
		if operand.anything {
			names = free
			if recurse := c.Option("Recurse"); recurse != nil {
				c.bindings = append(c.bindings, binding{name: "Recurse", option: recurse, doubtful: true})
			}
		}
		for _, name := range names {
			if n := len(c.bindings); n == 0 || c.bindings[n-1].name != name {
				c.bindings = append(c.bindings, binding{name: name, option: c.Option(name)})
			}
			b := &c.bindings[len(c.bindings)-1]
			b.values = append(b.values, in.items(operand.value)...)
		}
	}
}

func (in *interpreter) bindInput(c *boundCall) {
	name, items := c.Input, c.input.items
	if name == "" {
		name, items = c.FileInput, slices.DeleteFunc(slices.Clone(items), func(item value) bool { return !mayBeFile(item) })
	}
	if name == "" || len(items) == 0 || c.has(name) || !in.shell.Spend(len(items), 0) {
		return
	}
	items = slices.Clone(items)
	for i, item := range items {
		if item.kind == table { // an object binds by the names of its properties
			items[i] = in.lookUp(item.collection, name)
		}
	}
	c.bindings = append(c.bindings, binding{name: name, option: c.Option(name), values: items})
}

// record adds the call to the commands.
func (in *interpreter) record(c *boundCall, entry *programs.Entry, doesMore bool) *shell.Command {
	record := shell.Binding{Name: c.Name, Entry: entry, Args: in.words(c.args), Operands: in.words(c.operands), DoesMore: doesMore}
	for _, b := range c.bindings {
		p := shell.Parameter{Name: b.name, Spec: b.option, Off: b.isOff(), Doubtful: b.doubtful}
		if b.isSwitch() || len(b.values) == 0 {
			p.Doubtful = p.Doubtful || len(b.values) > 0 && !b.values[0].isTrue()
			record.Parameters = append(record.Parameters, p)
			continue
		}
		if b.role() == programs.Code && !slices.ContainsFunc(b.values, func(v value) bool { return v.kind != block }) {
			p.Spec = &programs.Option{Names: b.option.Names, Arity: programs.OneValue, Role: programs.Text} // its commands are judged by themselves
		}
		for _, v := range b.values {
			p.Value = v.String()
			record.Parameters = append(record.Parameters, p)
		}
	}
	return in.shell.WithInput(in.stream(c.input)).Record(record)
}
