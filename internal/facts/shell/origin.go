package shell

// An Origin is the place in a script that a fact comes from. It is zero for the call itself.
type Origin struct {
	Script string // an absolute path
	Line   int
}
