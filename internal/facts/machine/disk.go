package machine

import (
	"os"
	"runtime"
	"strings"
	"time"

	"github.com/celgate/celgate/internal/facts/paths"
	"github.com/celgate/celgate/internal/facts/repo"
	"github.com/celgate/celgate/internal/facts/scripts"
	"github.com/celgate/celgate/policy"
)

// maxTime bounds the answers of one call together, apart from the one under way. Git has a bound of its own.
const maxTime = 3 * time.Second

// A disk is the Source that looks at this machine.
type disk struct {
	paths paths.Machine
	repos *repo.Reader // made when first needed

	isHere            bool // the agent runs on this machine
	sharesEnvironment bool // and this process has its variables

	spent  time.Duration
	walked int // directory entries
}

func newDisk(project, home string, carried *policy.Machine) *disk {
	return &disk{
		paths:             paths.MachineOf(project, home, ""),
		isHere:            carried == nil || carried.Hostname == "" || strings.EqualFold(carried.Hostname, hostname()),
		sharesEnvironment: carried == nil,
	}
}

// Answer implements [Source].
func (d *disk) Answer(q Question) Answer {
	switch q.Topic {
	case User:
		return unlessEmpty(userName())
	case Groups:
		return groupNames()
	case Hostname:
		return unlessEmpty(hostname())
	case OS:
		return Answer{runtime.GOOS}
	}
	if !d.isHere || !d.paths.OnDisk(q.Path) || d.spent > maxTime {
		return nil
	}
	defer func(start time.Time) { d.spent += time.Since(start) }(time.Now())
	switch q.Topic {
	case DirectoryExists:
		return yesOrNo(isDirectory(q.Path))
	case Target:
		return d.target(q)
	case State, UnsavedFor, IgnoredFiles:
		return d.aboutFile(q)
	}
	switch root, err := repo.Discover(q.Path); {
	case err != nil:
		return nil
	case q.Topic == Root && root == "":
		return Answer{}
	case q.Topic == Root:
		return Answer{d.paths.Directory(root)}
	case root == "":
		return nil
	case q.Topic == Repository:
		if dir := repo.CommonDirectory(root); dir != "" {
			return Answer{d.paths.Directory(dir)}
		}
		return nil
	default:
		return aboutTree(d.tree(root), q)
	}
}

func isDirectory(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.IsDir()
}

func (d *disk) tree(root string) *repo.Tree {
	if d.repos == nil {
		d.repos = repo.NewReader(scripts.WritablePlaces(d.paths))
		d.repos.Home = d.paths.Home
	}
	return d.repos.Tree(root)
}

func aboutTree(tree *repo.Tree, q Question) Answer {
	switch q.Topic {
	case Branch:
		branch, err := tree.Branch()
		return listed(strings.Fields(branch), err)
	case DefaultBranch:
		return unlessEmpty(tree.DefaultBranch())
	case Branches:
		return listed(tree.Branches())
	case NameKind:
		return nameKind(tree, q.Args[0])
	case PushSettings:
		settings, err := tree.Settings()
		return listed(pushSettings(settings), err)
	case Clean:
		return verdict(tree.Clean())
	case Unchanged:
		return verdict(tree.Unchanged(q.Path, q.Args))
	case NoUntracked, NoIgnored:
		found, err := tree.Others(q.Path, q.Args)
		return verdict(err == nil && (q.Topic == NoUntracked && len(found.Untracked) == 0 || q.Topic == NoIgnored && len(found.Ignored) == 0), err)
	case NothingInTheWay:
		return verdict(tree.NothingInTheWay(checkedOutAs(tree, q.Args[0])))
	case CommitsKept:
		return verdict(tree.Kept(q.Args[0], keepers(q.Args[1:])))
	case StashKept:
		return verdict(tree.StashKept(at(q.Args, 0)))
	}
	return nil
}

func listed(values []string, err error) Answer {
	if err != nil {
		return nil
	}
	return append(Answer{}, values...)
}

func verdict(yes bool, err error) Answer { return listed(yesOrNo(yes), err) }

func nameKind(tree *repo.Tree, name string) Answer {
	if isBranch, err := tree.Has(heads + name); isBranch || err != nil {
		return listed(Answer{kindBranch}, err)
	}
	if isTag, _ := tree.Has(tags + name); isTag {
		return Answer{kindTag}
	}
	switch id, err := tree.Commit(name); {
	case err != nil:
		return nil
	case id != "":
		return Answer{kindRevision}
	case tree.RemoteHas(name):
		return Answer{kindRemoteBranch}
	}
	return Answer{kindNothing}
}

// checkedOutAs takes a name that only a remote's branch has for origin's, as git checkout does.
// It returns "" for one that is both a branch and a tag, since git's commands differ on those.
func checkedOutAs(tree *repo.Tree, name string) string {
	isTag, _ := tree.Has(tags + name)
	switch kind := nameKind(tree, name).text(); {
	case kind == kindRemoteBranch:
		return remotes + "origin/" + name
	case kind == kindBranch && isTag:
		return ""
	}
	return name
}

func keepers(args []string) (k repo.Keepers) {
	for _, arg := range args {
		if ref, ok := strings.CutPrefix(arg, argWithout); ok {
			k.Without = append(k.Without, ref)
		} else if revision, ok := strings.CutPrefix(arg, argWith); ok {
			k.With = append(k.With, revision)
		}
		k.Fetched, k.Pruned = k.Fetched || arg == argFetched, k.Pruned || arg == argPruned
	}
	return k
}
