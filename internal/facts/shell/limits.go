package shell

import "fmt"

// Limits on a script. Below them, time and memory are linear in its size.
const (
	MaxText  = 1 << 20 // bytes
	MaxDepth = 16      // levels of sh -c, eval and the like

	maxWrappers = 64   // programs that run one another
	MaxNesting  = 500  // blocks and substitutions inside one another
	maxFrames   = 6000 // the parser's stack, which it does not bound itself
)

// Work is counted in bytes produced, so that braces, loops and functions cannot
// multiply a short text. Whatever copies a value must spend its length.
const (
	baseWork    = 4 << 20
	workPerByte = 64

	wordWork       = 16
	optionWork     = 24
	exportWork     = 24 // for each entry of a new environment
	assignmentWork = 64
	commandWork    = 64
)

// An agent reads these as the reason for a refusal, so each says what to do instead.
var (
	errTooLong  = overLimit("shell text is over the limit of 1 MiB; split it into smaller commands")
	errTooDeep  = overLimit("shell text is over the limit of %d levels of sh -c, eval and the like; run the innermost command directly", MaxDepth)
	errWrappers = overLimit("shell text is over the limit of %d wrappers around one command; run the command directly", maxWrappers)
	errNesting  = overLimit("shell text is over the limit on nested blocks and expressions (%d levels at most); split it into flatter commands", MaxNesting)
	errBraces   = overLimit("shell text is over the limit of %d braces in one word; quote the word or split it", maxBraces)
	errWork     = overLimit("shell text is over the limit on expansion of braces, variables, loops and functions "+
		"(%d MiB plus %d times its own size); split it into smaller commands", baseWork>>20, workPerByte)
)

// A LimitError says that shell text is past a limit. The fault is the call's, whichever hook meets it.
type LimitError string

func (e LimitError) Error() string { return string(e) }

func overLimit(format string, args ...any) error { return LimitError(fmt.Sprintf(format, args...)) }

func (a *Analyzer) fail(err error) {
	if a.err == nil {
		a.err = err
	}
}

// spend counts work and reports whether the analysis may go on.
func (a *Analyzer) spend(work int) bool {
	if a.work -= work; a.work < 0 {
		a.fail(errWork)
	}
	return a.err == nil
}

// mayDescend pays for text that a command hands to a shell, and reports whether that is within the limits.
func (a *Analyzer) mayDescend(text string) bool {
	if a.depth == MaxDepth {
		a.fail(errTooDeep)
	}
	if len(text) > MaxText {
		a.fail(errTooLong)
	}
	return a.spend(commandWork) && a.spendOnTokens(text)
}

// spendOnTokens pays in advance for dividing text into words or tokens, which
// take far more memory than the text does.
func (a *Analyzer) spendOnTokens(text string) bool {
	if !a.spend(len(text)) {
		return false
	}
	boundaries := 0
	for i := range len(text) {
		if !isWordByte(text[i]) {
			boundaries++
		}
	}
	return a.spend(wordWork * boundaries)
}

// collect adds a stream to out, and pays for the text that this copies.
func (a *Analyzer) collect(out *collector, s stream) {
	if before := len(out.text); a.err == nil {
		out.add(s)
		a.spend(len(out.text) - before)
	}
}
