package machine

import (
	"slices"

	"github.com/celgate/celgate/internal/facts/shell"
)

// A head is where HEAD may be when a command runs.
type head struct {
	branches []string // "" stands for a detached HEAD
	complete bool     // it can be nowhere else
	moved    bool     // by the call
	isNew    bool     // it may be on a branch that the call has made
}

// branch returns the one place that HEAD can be.
func (h head) branch() (name string, known bool) {
	if !h.complete || len(h.branches) != 1 {
		return "", false
	}
	return h.branches[0], true
}

func (h *head) add(branch string) {
	if !slices.Contains(h.branches, branch) {
		h.branches = append(h.branches, branch)
	}
}

func (c *Call) headAt(command *shell.Command) (h head) {
	if !c.runsHere(command) || isSteered(command) {
		return h
	}
	root := c.rootOf(command)
	if root != "" {
		if found := c.Reader.ask(Branch, root); found.known() {
			h.branches, h.complete = []string{found.text()}, true
		}
	}
	p := c.before(command.Moment)
	var unsettledUntil int32 // a change that runs alongside a switch may come after it
	for _, ch := range p.changes {
		switch {
		case ch.anything || ch.written != "" && root != "" && c.Paths.Within(root, ch.written) && ch.by != nil && isOneOf(ch.by.Name, "mv cp rm"):
			h.complete = false
		case ch.git == nil || !ch.git.movesHead || c.isOtherTree(ch.by, root):
			continue
		default:
			c.move(&h, ch, p, root, command.Requires(ch.by) && unsettledUntil <= ch.Step && c.isSameTree(ch.by, command))
		}
		unsettledUntil = max(unsettledUntil, ch.Until)
	}
	return h
}

// move follows a command that changes branch. Unless it is sure to have worked, HEAD may also be where it was.
func (c *Call) move(h *head, ch change, p past, root string, worked bool) {
	branch, known := ch.git.checksOut, ch.git.checksOut != ""
	madeByCall := p.has(func(g *gitChange) bool { return slices.Contains(g.refs, heads+branch) })
	kind := ""
	if known && root != "" && !ch.git.creates {
		kind = c.Reader.ask(NameKind, root, branch).text()
	}
	if ch.git.mayBePath && !madeByCall {
		switch {
		case kind == kindBranch, kind == kindRemoteBranch:
		case p.anything || p.has(func(g *gitChange) bool { return g.fetches || g.anyRef }) || kind == "":
			known = false
		case kind == kindNothing:
			return
		default:
			branch = ""
		}
	}
	if h.moved, h.isNew = true, h.isNew || madeByCall || kind != kindBranch; worked && known {
		h.branches, h.complete = nil, true
	}
	if h.complete = h.complete && known; known || branch != "" {
		h.add(branch)
	}
}

func (c *Call) isOtherTree(command *shell.Command, root string) bool {
	other := c.rootOf(command)
	return root != "" && other != "" && other != root
}

func (c *Call) isSameTree(earlier, command *shell.Command) bool {
	return c.runsHere(earlier) && !isSteered(earlier) && (earlier.Cwd == command.Cwd || c.rootOf(earlier) != "" && c.rootOf(earlier) == c.rootOf(command))
}
