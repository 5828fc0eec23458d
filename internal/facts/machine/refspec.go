package machine

import (
	"cmp"
	"slices"
	"strings"

	"github.com/celgate/celgate/internal/facts/repo"
)

// refspec adds what one refspec pushes.
func (p *pusher) refspec(push Push, text string) {
	text, forced := strings.CutPrefix(text, "+")
	push.Force = push.Force || forced
	source, destination, hasDestination := text, "", false
	if colon := strings.LastIndexByte(text, ':'); colon >= 0 {
		source, destination, hasDestination = text[:colon], text[colon+1:], true
	}
	switch {
	case strings.HasPrefix(text, "^"): // it only leaves something out
	case isUnknownText(text):
		if push.Unknown = true; destination == "" || isUnknownText(destination) {
			p.add(push)
		} else {
			p.addRef(push, fullName(destination))
		}
	case text == ":": // those that the remote has too, which is not known here
		p.everyBranch(push, heads+"*", heads+"*")
	case strings.Contains(source, "*"):
		p.everyBranch(push, source, cmp.Or(destination, source))
	case source == "" || push.Delete:
		push.Delete = true
		p.addRef(push, p.localRef(cmp.Or(destination, source)))
	case hasDestination && strings.HasPrefix(p.localRef(source), tags) && fullName(destination) == heads+destination && p.kind(destination) != kindBranch:
		p.addRef(push, tags+destination)
	case hasDestination:
		p.addRef(push, fullName(destination))
	case strings.EqualFold(source, "HEAD") || source == "@": // where the file system ignores case, so does git
		h := p.headAt(p.command)
		for _, branch := range h.candidates() {
			_, known := h.branch()
			push.Unknown = push.Unknown || !known || branch == ""
			p.addRef(push, heads+branch)
		}
	case plainName(source) == "":
		push.Unknown = true
		p.add(push)
	case forced: // git maps no name that has a plus
		p.addRef(push, p.localRef(source))
	default:
		p.bySettings(push, p.localRef(source))
	}
}

// bySettings adds a ref that is pushed by its name alone, which the settings may map to another.
func (p *pusher) bySettings(push Push, ref string) {
	for _, refspec := range p.settings.all("remote." + push.Remote + ".push") {
		refspec, forced := strings.CutPrefix(refspec, "+")
		source, destination, ok := strings.Cut(refspec, ":")
		if mapped, matches := mapName(ref, source, destination); ok && matches {
			push.Force = push.Force || forced
			p.addRef(push, fullName(mapped))
			return
		}
	}
	if branch, ok := strings.CutPrefix(ref, heads); ok && p.settings.followsUpstream() {
		madeByCall := p.past.has(func(g *gitChange) bool { return slices.Contains(g.refs, ref) })
		push.Unknown = push.Unknown || madeByCall || !p.settingsHold()
		ref = cmp.Or(p.settings.upstream(branch), ref)
	}
	p.addRef(push, ref)
}

// everyBranch adds each local branch that a pattern matches. Tags are not listed one by one.
func (p *pusher) everyBranch(push Push, source, destination string) {
	if strings.HasPrefix(source, tags) || source == "refs/*" {
		p.addRef(push, tags+cmp.Or(strings.TrimPrefix(strings.TrimPrefix(destination, tags), "refs/"), "*"))
		if push.Unknown = push.Unknown || !strings.HasPrefix(destination, tags) && destination != "refs/*"; source != "refs/*" {
			p.found[len(p.found)-1].Unknown = push.Unknown
			return
		}
	}
	var branches Answer
	if p.root != "" && (strings.HasPrefix(source, heads) || source == "refs/*") {
		branches = p.Reader.ask(Branches, p.root)
	}
	for _, branch := range branches {
		if mapped, ok := mapName(heads+branch, source, destination); ok {
			p.addRef(push, mapped)
		}
	}
	if !branches.known() || p.past.anything || p.past.has(func(g *gitChange) bool { return g.anyRef || g.movesHead || len(g.refs) > 0 }) {
		push.Unknown = true
		p.add(push)
	}
}

// mapName applies the two sides of a refspec, which may each have one wildcard, to a ref.
func mapName(ref, source, destination string) (mapped string, matches bool) {
	prefix, suffix, isPattern := strings.Cut(source, "*")
	if !isPattern {
		return destination, ref == source
	}
	rest, hasPrefix := strings.CutPrefix(ref, prefix)
	middle, hasSuffix := strings.CutSuffix(rest, suffix)
	return strings.Replace(destination, "*", middle, 1), hasPrefix && hasSuffix
}

// fullName takes a short name for a branch's.
func fullName(name string) string {
	switch {
	case strings.HasPrefix(name, "refs/"):
		return name
	case strings.HasPrefix(name, "heads/"), strings.HasPrefix(name, "tags/"):
		return "refs/" + name
	}
	return heads + name
}

// localRef is fullName, unless the repository has only a tag of that name, or the call makes one.
func (p *pusher) localRef(name string) string {
	if plainName(name) == "" || fullName(name) != heads+name {
		return fullName(name)
	}
	kind := p.kind(name)
	if kind == kindTag || kind == kindNothing && p.past.has(func(g *gitChange) bool { return slices.Contains(g.refs, tags+name) }) {
		return tags + name
	}
	return heads + name
}

func (p *pusher) kind(name string) string {
	if p.root == "" {
		return ""
	}
	return p.Reader.ask(NameKind, p.root, name).text()
}

// settings is an answer on [PushSettings]. It is nil if they are unknown.
type settings []string

func (s settings) all(key string) (values []string) {
	for _, entry := range s {
		if value, ok := strings.CutPrefix(entry, key+"="); ok {
			values = append(values, value)
		}
	}
	return values
}

func (s settings) last(key string) string {
	values := s.all(key)
	return at(values, max(len(values)-1, 0))
}

func (s settings) isTrue(key string) bool { return repo.IsTrue(s.last(key)) }

func (s settings) followsUpstream() bool { return isOneOf(s.last("push.default"), "upstream tracking") }

// upstream returns the full name that a branch is pushed to, if push.default makes that its upstream's.
func (s settings) upstream(branch string) string {
	if merge := s.last("branch." + branch + ".merge"); merge != "" && s.followsUpstream() {
		return fullName(merge)
	}
	return ""
}

// remote returns where a branch is pushed when the command does not say. A new branch may track any remote.
func (s settings) remote(branch string, isNew bool) (name string, known bool) {
	if s == nil {
		return "", false
	}
	if name := cmp.Or(s.last("branch."+branch+".pushremote"), s.last("remote.pushdefault")); name != "" {
		return name, true
	}
	var names []string
	for _, entry := range s {
		key, _, _ := strings.Cut(entry, "=")
		if name, ok := mapName(key, "remote.*.url", "*"); ok && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if len(names) == 1 {
		name = names[0]
	}
	return cmp.Or(s.last("branch."+branch+".remote"), name, "origin"), !isNew || len(names) <= 1
}

// pushSettings picks from all of git's settings. It leaves out remotes' URLs, which may hold credentials,
// and the upstream of a branch that is origin's of the same name, where that says nothing.
func pushSettings(all []repo.Setting) Answer {
	picked := Answer{}
	onlyOrigin := !slices.ContainsFunc(all, func(s repo.Setting) bool {
		return strings.HasPrefix(s.Key, "remote.") && strings.HasSuffix(s.Key, ".url") && s.Key != "remote.origin.url" ||
			strings.HasPrefix(s.Key, "branch.") && strings.HasSuffix(s.Key, ".remote") && s.Value != "origin"
	})
	for _, s := range all {
		section, _, _ := strings.Cut(s.Key, ".")
		switch name := section + " " + s.Key[strings.LastIndexByte(s.Key, '.')+1:]; name {
		case "remote url":
			picked = append(picked, s.Key+"=")
		case "branch remote", "branch merge":
			if name == "branch remote" && onlyOrigin || s.Key == "branch."+strings.TrimPrefix(s.Value, heads)+".merge" {
				continue
			}
			fallthrough
		case "push default", "push followtags", "remote pushdefault", "remote push", "remote mirror", "branch pushremote":
			picked = append(picked, s.Key+"="+withoutCredentials(s.Value))
		}
	}
	return picked
}
