package machine

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/celgate/celgate/internal/facts/shell"
)

// A Push is one ref that a call would update on a remote.
type Push struct {
	Remote string // a name or a URL
	Branch string // "" for a tag; a ref that is neither keeps its full name
	Tag    string

	Force   bool
	Lease   bool // it is forced only by --force-with-lease
	Delete  bool
	Unknown bool // the other fields are the best that is known
	shell.Origin
}

// maxPushes bounds the list. The rest is one entry that is unknown.
const maxPushes = 10_000

// MayPush reports, from its text alone, whether a command could add to [Call.Pushes].
func MayPush(command *shell.Command) bool {
	if command.Name == "" {
		return slices.Contains(command.Operands, "push")
	}
	hidden := len(command.Operands) > 0 && command.Subcommand() == ""
	return command.Name == "git" && !command.DryRun &&
		(hidden || command.Is("git push", "git send-pack", "git http-push") || command.Is("git subtree") && slices.Contains(command.Operands, "push"))
}

// Pushes lists what some of the call's commands would update.
func (c *Call) Pushes(commands []*shell.Command) (pushes []*Push) {
	for _, command := range commands {
		if !MayPush(command) {
			continue
		}
		found := []Push{{Unknown: true}}
		if command.Is("git push") && len(pushes) < maxPushes {
			found = c.newPusher(command).list()
		}
		for i := range found {
			push := &found[i]
			if len(pushes) >= maxPushes {
				return append(pushes, &Push{Unknown: true, Origin: command.Origin})
			}
			push.Origin, push.Remote = command.Origin, withoutCredentials(push.Remote)
			pushes = append(pushes, push)
		}
	}
	return pushes
}

func withoutCredentials(remote string) string {
	if u, err := url.Parse(remote); err == nil && u.User != nil && strings.HasPrefix(u.Scheme, "http") {
		u.User = nil
		return u.String()
	}
	return remote
}

// A pusher follows one git push as git does.
type pusher struct {
	*Call
	command  *shell.Command
	root     string
	past     past
	settings settings
	found    []Push

	// reconfigured means that the call itself may have set how names map to remote branches.
	reconfigured bool
}

func (c *Call) newPusher(command *shell.Command) *pusher {
	p := &pusher{Call: c, command: command, root: c.rootOf(command), past: c.before(command.Moment)}
	if p.root != "" {
		p.settings = settings(c.Reader.ask(PushSettings, p.root))
	}
	for o := range command.Options() {
		p.reconfigured = p.reconfigured || o.Global && (o.Name == "c" || o.Name == "config-env") && (o.Unknown || steersPush(o.Value))
	}
	for name := range command.Env {
		p.reconfigured = p.reconfigured || strings.HasPrefix(name, "GIT_CONFIG")
	}
	p.reconfigured = p.reconfigured || slices.ContainsFunc(p.past.changes, func(ch change) bool {
		return ch.by != nil && ch.by.Is("git config") && (ch.by.Unknown || slices.ContainsFunc(ch.by.Operands, steersPush)) ||
			strings.HasSuffix(ch.written, "gitconfig") || strings.HasSuffix(ch.written, "git/config")
	})
	return p
}

func steersPush(key string) bool {
	section, _, _ := strings.Cut(strings.ToLower(key), ".")
	return isOneOf(section, "push remote branch include includeif")
}

// settingsHold reports whether the settings are known, and still as they were found.
func (p *pusher) settingsHold() bool {
	return p.settings != nil && !p.past.anything && !p.past.has(func(g *gitChange) bool { return g.tracks })
}

func (p *pusher) list() []Push {
	command := p.command
	base := Push{Remote: cmp.Or(at(command.Operands, 1), command.Value("repo")), Force: command.Flag("force"), Delete: command.Flag("delete")}
	base.Unknown = p.reconfigured || !hasOnlyListedOptions(command) || isUnknownText(base.Remote)
	if isUnknownText(base.Remote) {
		base.Remote = ""
		if len(command.Operands) <= 2 { // it may hold refspecs too
			p.add(base)
		}
	}
	if len(command.Operands) > 2 {
		for i := 2; i < len(command.Operands); i++ {
			if command.Operands[i] == "tag" && i+1 < len(command.Operands) {
				i++
				p.refspec(base, tags+command.Operands[i])
			} else {
				p.refspec(base, command.Operands[i])
			}
		}
		p.extras(base)
		return p.found
	}
	h := p.headAt(command)
	_, isOneBranch := h.branch()
	for _, branch := range h.candidates() {
		push := base
		if push.Remote == "" && len(command.Operands) == 1 {
			var known bool
			push.Remote, known = p.settings.remote(branch, h.isNew)
			push.Unknown = push.Unknown || !known || !isOneBranch || !p.settingsHold()
		}
		p.withoutRefspecs(push, branch, h)
	}
	return p.found
}

// candidates returns the branches that HEAD may be on, or one without a name.
func (h head) candidates() []string {
	if len(h.branches) == 0 {
		return []string{""}
	}
	return h.branches
}

func (p *pusher) withoutRefspecs(push Push, branch string, h head) {
	defer p.extras(push)
	configured := p.settings.all("remote." + push.Remote + ".push")
	switch {
	case p.command.Flag("mirror") || p.settings.isTrue("remote."+push.Remote+".mirror"):
		push.Force = true
		p.refspec(push, "refs/*")
		push.Delete, push.Unknown = true, true // whatever only the remote has
		p.add(push)
		return
	case p.command.Flag("all"):
		p.refspec(push, heads+"*")
		return
	case p.command.Flag("tags"):
		return
	}
	push.Unknown = push.Unknown || !p.settingsHold()
	switch mode := p.settings.last("push.default"); {
	case len(configured) > 0:
		for _, refspec := range configured {
			p.refspec(push, refspec)
		}
	case mode == "matching":
		p.refspec(push, ":")
	default: // where git would refuse for want of an upstream, the branch of the same name is listed
		_, known := h.branch()
		push.Unknown = push.Unknown || !known || branch == "" || p.settings.followsUpstream() && h.isNew
		p.addRef(push, cmp.Or(p.settings.upstream(branch), heads+branch))
	}
}

// extras adds what options push besides the refspecs.
func (p *pusher) extras(push Push) {
	if p.command.Flag("tags") || p.command.Flag("follow-tags") || p.settings.isTrue("push.followtags") && !p.command.Flag("no-follow-tags") {
		p.addRef(push, tags+"*")
	}
	if p.command.Flag("prune") {
		push.Delete, push.Unknown = true, true
		p.add(push)
	}
}

func (p *pusher) addRef(push Push, ref string) {
	if tag, ok := strings.CutPrefix(ref, tags); ok {
		push.Tag = tag
	} else {
		push.Branch = strings.TrimPrefix(ref, heads)
	}
	p.add(push)
}

func (p *pusher) add(push Push) {
	if !push.Force && p.command.Flag("force-with-lease") {
		push.Force, push.Lease = true, true
	}
	const searched = 16
	if len(p.found) <= maxPushes && !slices.Contains(p.found[max(len(p.found)-searched, 0):], push) {
		p.found = append(p.found, push)
	}
}
