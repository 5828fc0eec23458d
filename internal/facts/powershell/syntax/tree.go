// Package syntax parses PowerShell, versions 5.1 and 7, into a tree.
//
// The tree keeps what decides the effects of a script, and drops the rest: the
// three kinds of loop that test a condition are one node, for example. Classes,
// workflows and configurations are not parsed, and give an error.
package syntax

// A Node is a statement or an expression. PowerShell lets most of them stand for each other.
type Node interface{ node() }

// A Statement is a node in a list of statements.
type Statement struct {
	Line int // from 1
	Node Node
}

// A Block is a script, a function's body or a { script block }.
type Block struct {
	Params  []Param
	Body    []Statement // with those of begin, process and end, in that order
	Process bool        // some of it runs once for each input
	Source  string      // without the braces
}

// A Param is one parameter of a block.
type Param struct {
	Name       string
	Attributes []*Type // its type among them
	Default    Node
}

// Statements.
type (
	// A Pipeline has at least one stage. Only the first can be other than a [Command].
	Pipeline struct {
		Stages     []Stage
		Background bool
	}
	// A Chain is pipelines joined by && and ||.
	Chain struct {
		First Node
		Rest  []Operation
	}
	// An Assignment has an Operator such as "=" or "+=".
	Assignment struct {
		Target, Value Node
		Operator      string
	}
	// An If has its else as a last clause without a test.
	If struct{ Clauses []Clause }
	// A Switch has its default as a clause without a test.
	Switch struct {
		Subject     Node
		File, Exact bool // the subject names a file to read; tests are compared, not matched as patterns
		Clauses     []Clause
	}
	// A Loop is a for, while or do. Its body includes its condition and its step.
	Loop struct {
		Start Node
		Body  []Statement
	}
	// A ForEach is the statement, not the cmdlet.
	ForEach struct {
		Variable string
		In       Node
		Body     []Statement
	}
	// A Try is also a trap, which has only a handler.
	Try struct {
		Body, Finally []Statement
		Handlers      [][]Statement
	}
	// A Function defines a function or a filter.
	Function struct {
		Name string
		Body *Block
	}
	// A Jump is return, exit, throw, break or continue. Value may be nil.
	Jump struct {
		Keyword string
		Value   Node
	}
	// A Using has a Kind such as "namespace" or "module".
	Using struct{ Kind, Name string }
)

// A Clause is statements that run if a test holds.
type Clause struct {
	Test Node
	Body []Statement
}

// A Stage is one part of a pipeline.
type Stage struct {
	Node      Node
	Redirects []Redirect
}

// A Redirect sends a stream to a file. One that merges two streams is dropped.
type Redirect struct {
	Output bool // the stream is the output, or all streams
	Append bool
	Target Node
}

// A command and the kinds of argument that only a command has.
type (
	// A Command has the Operator "&", "." or none.
	Command struct {
		Line     int
		Operator string
		Name     Node
		Args     []Node
	}
	// A Parameter is -Name, or -Name:Value.
	Parameter struct {
		Dash, Name string
		Value      Node
	}
	// A Splat is @name.
	Splat struct{ Name string }
	// A Verbatim is the text after --%.
	Verbatim struct{ Text string }
)

// Expressions.
type (
	// A Text is a string or a bare word with nothing to expand.
	Text struct {
		Value string
		Bare  bool // no part of it is quoted
	}
	// A Template is a string or a bare word with variables or subexpressions.
	Template struct {
		Parts []Node
		Bare  bool
	}
	// A Number is as it was written.
	Number struct{ Text string }
	// A Variable has its scope or drive in its name, as in "env:PATH".
	Variable struct{ Name string }
	// A Group is ( ), $( ) or, if Array is set, @( ).
	Group struct {
		Body  []Statement
		Array bool
	}
	// An Array is items joined by commas.
	Array struct {
		Items []Node
		Tight bool // it is an argument with no blank beside a comma, which a program gets as one word
	}
	// A Table is @{ }.
	Table struct{ Keys, Values []Node }
	// A Type is [Name], or an attribute [Name(Args)].
	Type struct {
		Name      string
		Attribute bool
		Args      []Node
		Named     []string // the names that are given among the arguments
	}
	// A Cast is [Type]Operand.
	Cast struct {
		Type    *Type
		Operand Node
	}
	// A Unary has an operator before or after its operand.
	Unary Operation
	// A Binary is operands joined by operators of one precedence.
	Binary struct {
		First Node
		Rest  []Operation
	}
	// A Member is Of.Name or Of::Name, with arguments if it is a call.
	Member struct {
		Of, Name     Node
		Static, Call bool
		Args         []Node
	}
	// An Index is Of[At].
	Index struct{ Of, At Node }
)

// An Operation is an operator, in lower case and with a plain dash, and its operand.
type Operation struct {
	Operator string
	Operand  Node
}

func (*Block) node()      {}
func (*Pipeline) node()   {}
func (*Chain) node()      {}
func (*Assignment) node() {}
func (*If) node()         {}
func (*Switch) node()     {}
func (*Loop) node()       {}
func (*ForEach) node()    {}
func (*Try) node()        {}
func (*Function) node()   {}
func (*Jump) node()       {}
func (*Using) node()      {}
func (*Command) node()    {}
func (*Parameter) node()  {}
func (*Splat) node()      {}
func (*Verbatim) node()   {}
func (*Text) node()       {}
func (*Template) node()   {}
func (*Number) node()     {}
func (*Variable) node()   {}
func (*Group) node()      {}
func (*Array) node()      {}
func (*Table) node()      {}
func (*Type) node()       {}
func (*Cast) node()       {}
func (*Unary) node()      {}
func (*Binary) node()     {}
func (*Member) node()     {}
func (*Index) node()      {}
