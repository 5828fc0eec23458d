package shell

import (
	"strings"

	"github.com/celgate/celgate/internal/facts/paths"
)

// mounts returns the directories of this machine that a container is given.
func (a *Analyzer) mounts(c *Command) []link {
	var links []link
	for _, o := range c.options {
		var outside, inside string
		switch {
		case o.named("volume"):
			var rest string
			outside, rest = a.env.CutAtColon(o.value)
			inside, _, _ = strings.Cut(rest, ":")
		case o.named("mount"):
			outside, inside = mountField(o.value, "src source"), mountField(o.value, "dst destination target")
		}
		if paths.IsAbs(inside) && outside != "" && (!plainName(outside) || outside[0] == '.') { // a plain name is a volume's
			links = append(links, link{name: a.key(inside), target: a.absolute(outside), mount: true})
		}
	}
	return links
}

// mountField returns the value of any of the keys in a list such as type=bind,src=/a,dst=/b.
func mountField(fields, keys string) (found string) {
	for field := range strings.SplitSeq(fields, ",") {
		if key, value, _ := strings.Cut(field, "="); hasWord(keys, key) {
			found = value
		}
	}
	return found
}

// imageRegistry returns the URL of a container image whose name starts with its registry.
func imageRegistry(image string) (string, bool) {
	image = strings.TrimPrefix(image, "docker://")
	registry, _, ok := strings.Cut(image, "/")
	return WithScheme(image, "https"), ok && (strings.ContainsAny(registry, ".:") || registry == "localhost" || hasHole(registry))
}
