package host

// A borrowing says whose hooks a host runs besides its own, and how to tell that it does.
type borrowing struct {
	from string
	sent func(m message, event string) bool

	// uncertain means that sent may be wrong. Both hosts honour exit status 2, so a deny then uses it.
	uncertain bool
}

// recognise returns the host that sent m to a hook set up for h, since some
// hosts also run the hooks in another's settings.
func (h *Host) recognise(m message, event string) *Host {
	switch {
	case m.has("cursor_version"):
		return &cursor
	case m.has("toolName"), m.has("sessionId"):
		return &copilot
	case m.has("turn_id"):
		return &codex
	case gemini.ours(event) != "" && claude.ours(event) == "":
		return &gemini
	case h == &gemini && gemini.ours(event) != "", h == &cursor && cursor.ours(event) != "":
		return h
	case m.has("timestamp") && claude.ours(event) != "" && !m.has("permission_mode") && !m.has("tool_use_id"):
		return &copilot
	case (h == &gemini || h == &cursor) && claude.ours(event) != "":
		return &claude
	}
	return h
}
