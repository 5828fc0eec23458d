package events

// The kinds of content in events, as a policy's log.omit names them.
const (
	PromptContent = "prompt"
	InputContent  = "input"
	OutputContent = "output"
)

// Contents lists every kind of content.
func Contents() []string { return []string{PromptContent, InputContent, OutputContent} }
