package machine

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/celgate/celgate/internal/facts/paths"
	"github.com/celgate/celgate/internal/facts/repo"
	"github.com/celgate/celgate/policy"
)

// The values of a file's state.
const (
	Absent      = "absent"
	Committed   = "committed"
	Ignored     = "ignored"
	Uncommitted = "uncommitted"
	Outside     = "outside"
	Unknown     = "unknown"
)

// States lists the values of a file's state.
func States() []string { return []string{Absent, Committed, Ignored, Uncommitted, Outside, Unknown} }

// Given is a Source that stands in for the disk in a test. What it does not state is unknown.
// Its paths are absolute and clean.
type Given struct {
	Repo    *GivenRepo
	Files   map[string]GivenFile // a directory's entry holds for all below it that has none
	Target  string
	Machine policy.Machine
}

// A GivenRepo is the one repository of a test.
type GivenRepo struct {
	Root, Branch, DefaultBranch string

	// Clean says whether anything is changed or untracked, and Unchanged whether a tracked file is changed.
	Clean, Unchanged *bool

	Branches, Tags []string
	Saved          []string // the branches, tags and stashes whose commits other refs have too
	Config         map[string]string
}

// A GivenFile is a file or a tree.
type GivenFile struct {
	State      string
	UnsavedFor time.Duration
}

// Answer implements [Source].
func (g *Given) Answer(q Question) Answer {
	switch q.Topic {
	case User, Groups, Hostname, OS:
		return describe(&g.Machine, q.Topic)
	case DirectoryExists:
		return yesOrNo(g.Files[q.Path].State != Absent)
	case Target:
		return unlessEmpty(g.Target)
	case State:
		return unlessEmpty(g.file(q).State)
	case IgnoredFiles:
		return g.ignored(q)
	case UnsavedFor:
		if file := g.file(q); file.State != "" {
			return Answer{file.UnsavedFor.String()}
		}
		return nil
	}
	if g.Repo == nil || !paths.Here().Within(q.Path, g.Repo.Root) {
		return nil
	}
	return g.aboutRepo(q)
}

// file returns the nearest entry at or above a path, unless an uncommitted one lies below it.
func (g *Given) file(q Question) (found GivenFile) {
	for name := q.Path; found.State == "" && name != path.Dir(name); name = path.Dir(name) {
		found = g.Files[name]
	}
	for name, file := range g.Files {
		below := paths.Here().Within(name, q.Path) || slices.Contains(q.Args, argGlob) && doublestar.MatchUnvalidated(q.Path+"/**", name)
		if below && file.State == Uncommitted {
			found = GivenFile{Uncommitted, max(found.UnsavedFor, file.UnsavedFor)}
		}
	}
	return found
}

// ignored lists the ignored entries at, above and below a path. Each may be a directory.
func (g *Given) ignored(q Question) Answer {
	names, here := Answer{}, paths.Here()
	for _, name := range slices.Sorted(maps.Keys(g.Files)) {
		matches := slices.Contains(q.Args, argGlob) && doublestar.MatchUnvalidated(q.Path+"/**", name)
		if g.Files[name].State == Ignored && (matches || here.Within(name, q.Path) || here.Within(q.Path, name)) {
			names = append(names, path.Base(name)+"/")
		}
	}
	return names
}

func (g *Given) aboutRepo(q Question) Answer {
	r := g.Repo
	switch q.Topic {
	case Root:
		return Answer{r.Root}
	case Repository:
		return Answer{r.Root + "/.git"}
	case Branch:
		return unlessEmpty(r.Branch)
	case DefaultBranch:
		return unlessEmpty(r.DefaultBranch)
	case Branches:
		if r.Branches != nil {
			return r.branches()
		}
	case NameKind:
		return r.nameKind(q.Args[0])
	case PushSettings:
		settings := Answer{}
		for _, key := range slices.Sorted(maps.Keys(r.Config)) {
			settings = append(settings, repo.CanonicalKey(key)+"="+r.Config[key])
		}
		return settings
	case Clean:
		return ifStated(r.Clean)
	case Unchanged:
		return g.allAre(q, cmp.Or(r.Unchanged, r.Clean), Committed, Ignored, Absent)
	case NoUntracked:
		return g.allAre(q, r.Clean, Committed, Ignored, Absent)
	case NoIgnored:
		return g.allAre(q, nil, Committed, Absent)
	case NothingInTheWay:
		return ifStated(cmp.Or(r.Unchanged, r.Clean))
	case CommitsKept:
		name := strings.TrimPrefix(strings.TrimPrefix(q.Args[0], "refs/heads/"), "refs/tags/")
		return yesOrNo(slices.Contains(r.Saved, name) || r.Branches != nil && name != "HEAD" && r.nameKind(name).text() == kindNothing)
	case StashKept:
		return yesOrNo(slices.Contains(r.Saved, "stash") || len(q.Args) > 0 && slices.Contains(r.Saved, q.Args[0]))
	}
	return nil
}

// allAre answers a question about pathspecs: yes if that holds of the whole tree, or each is a file in one of the states.
func (g *Given) allAre(q Question, wholeTree *bool, states ...string) Answer {
	if len(q.Args) > 0 && !slices.ContainsFunc(q.Args, func(name string) bool {
		if !path.IsAbs(name) {
			name = path.Join(q.Path, name)
		}
		return !slices.Contains(states, g.file(Question{Path: name}).State)
	}) {
		return yesOrNo(true)
	}
	return ifStated(wholeTree)
}

func ifStated(holds *bool) Answer {
	if holds == nil {
		return nil
	}
	return yesOrNo(*holds)
}

func (r *GivenRepo) branches() []string {
	names := slices.DeleteFunc(append([]string{r.Branch, r.DefaultBranch}, r.Branches...), func(name string) bool { return name == "" })
	slices.Sort(names)
	return slices.Compact(names)
}

func (r *GivenRepo) nameKind(name string) Answer {
	switch {
	case slices.Contains(r.Tags, name):
		return Answer{kindTag}
	case slices.Contains(r.branches(), name):
		return Answer{kindBranch}
	case name == "HEAD" || strings.ContainsAny(name, "~^") || strings.HasPrefix(name, "origin/"):
		return Answer{kindRevision}
	case r.Branches != nil:
		return Answer{kindNothing}
	}
	return nil
}
