package repo

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A Setting is one entry of git's configuration.
type Setting struct{ Key, Value string }

// CanonicalKey spells a setting's key as git lists it: only a subsection keeps its case.
func CanonicalKey(key string) string {
	first, last := strings.IndexByte(key, '.'), strings.LastIndexByte(key, '.')
	if first < 0 {
		return strings.ToLower(key)
	}
	return strings.ToLower(key[:first]) + key[first:last] + strings.ToLower(key[last:])
}

// IsTrue reads a value as git reads a boolean.
func IsTrue(value string) bool {
	return !slices.Contains([]string{"", "0", "false", "no", "off"}, strings.ToLower(value))
}

// Settings lists the system's, the user's and the repository's settings with their includes, weakest first.
func (t *Tree) Settings() ([]Setting, error) { return t.settings() }

func (t *Tree) readSettings() ([]Setting, error) {
	out, err := t.ask(nil, "config", "--list", "-z")
	if err != nil {
		return nil, err
	}
	var settings []Setting
	for entry := range strings.SplitSeq(strings.TrimSuffix(out, "\x00"), "\x00") {
		key, value, hasValue := strings.Cut(entry, "\n")
		if !hasValue {
			value = "true"
		}
		if key == "core.worktree" && !t.isRoot(value) {
			return nil, errElsewhere
		}
		settings = append(settings, Setting{key, value})
	}
	return settings, nil
}

// isRoot reports whether a value of core.worktree, which submodules have, names this tree.
func (t *Tree) isRoot(worktree string) bool {
	if !filepath.IsAbs(worktree) {
		worktree = t.gitDir() + "/" + worktree
	}
	named, err := os.Stat(worktree)
	root, rootErr := os.Stat(t.root)
	return err == nil && rootErr == nil && os.SameFile(named, root)
}

// hasSetting reports whether some key of a section ends in name, and has a value other than false.
func (t *Tree) hasSetting(section, name string) bool {
	settings, err := t.settings()
	return err != nil || slices.ContainsFunc(settings, func(s Setting) bool {
		return strings.HasPrefix(s.Key, section+".") && strings.HasSuffix(s.Key, "."+name) && IsTrue(s.Value)
	})
}

var errFilterName = errors.New("a filter's name cannot be given to git as an option")

// withoutFilters returns the options that switch off every filter. The user's own go too,
// since a repository picks the files that they get and can configure what they run.
func (t *Tree) withoutFilters() (options []string, err error) {
	settings, err := t.settings()
	seen := map[string]bool{}
	for _, s := range settings {
		filter := s.Key[:max(strings.LastIndexByte(s.Key, '.'), 0)]
		if !strings.HasPrefix(filter, "filter.") || seen[filter] {
			continue
		}
		if seen[filter] = true; strings.Contains(filter, "=") {
			return nil, errFilterName
		}
		options = append(options, "-c", filter+".clean=", "-c", filter+".smudge=", "-c", filter+".process=", "-c", filter+".required=false")
	}
	return options, err
}

// userVariables make git read the settings that the agent's own git would.
func (r *Reader) userVariables() []string {
	variables := slices.DeleteFunc(os.Environ(), func(entry string) bool { return !strings.HasPrefix(entry, "GIT_CONFIG_") })
	if own, _ := os.UserHomeDir(); r.Home != "" && filepath.Clean(r.Home) != filepath.Clean(own) {
		variables = append(variables, "HOME="+r.Home, "XDG_CONFIG_HOME=")
	}
	return append(variables, "GIT_TRACE2=0", "GIT_TRACE2_EVENT=0", "GIT_TRACE2_PERF=0")
}
