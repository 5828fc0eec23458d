package shell

import (
	"slices"
	"strings"

	"github.com/celgate/celgate/internal/facts/paths"
)

// A link is a second name that the script gives to a path: a symbolic link, or a container's mount.
type link struct {
	name, target string // the name as a key
	mount        bool
}

// follow returns the path that name reaches through the link. Deleting a symbolic link leaves its target alone.
func (a *Analyzer) follow(l link, name, op string) (string, bool) {
	rest, ok := strings.CutPrefix(a.env.Key(name), l.name)
	if !ok || rest != "" && rest[0] != '/' || rest == "" && op == Delete && !l.mount && !strings.HasSuffix(name, "/") {
		return "", false
	}
	return l.target + rest, true
}

func (a *Analyzer) symlink(target, dest, entry string, intoDirectory bool) {
	if !a.place.addsFacts() {
		return
	}
	if intoDirectory {
		dest = entry
	}
	dir := a.env.Dir(a.absolute(dest))
	if !paths.IsAbs(dir) && !hasHole(dir) { // an unknown name, such as "$LINK", may be in any directory
		dir = UnknownDirectory
	}
	target = absoluteIn(&a.env.Machine, dir, target, a.style)
	dest = a.key(dest)
	if a.links == nil {
		a.links = map[string][]link{}
	}
	made := link{name: dest, target: target}
	if a.spend(len(a.links[dest])+len(target)) && !slices.Contains(a.links[dest], made) {
		a.links[dest] = append(a.links[dest], made)
	}
}

// linksAlong returns the script's links that are name or a directory above it.
func (a *Analyzer) linksAlong(name string) []link {
	if a.links == nil {
		return nil
	}
	var links []link
	name = a.env.Key(name)
	for end := 1; end <= len(name); end++ {
		if (end == len(name) || name[end] == '/') && a.spend(1+end/16) {
			links = append(links, a.links[name[:end]]...)
		}
	}
	return links
}
