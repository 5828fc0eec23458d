// Package machine gives the facts that a call's text cannot: the state of
// repositories and files, what a tool's settings select, and who the user is.
//
// All that it learns comes as the answers of a [Source], which is the disk, a log
// record or what a test gives. A [Call] makes facts of them, in the same way for each source.
package machine

import (
	"context"
	"strings"
)

// A Topic is a kind of question. Decision logs store these names and the form of their answers.
type Topic string

// The topics that need no path.
const (
	User     Topic = "user"
	Groups   Topic = "groups"
	Hostname Topic = "hostname"
	OS       Topic = "os"
)

// The topics about a directory. Those marked with * are answered "yes" or "no".
const (
	DirectoryExists Topic = "directory_exists" // *
	Root            Topic = "root"             // the top of its working tree; no value if it is in none
	Unchanged       Topic = "unchanged"        // * tracked files are as committed; Args are pathspecs, and none means the whole tree
	NoUntracked     Topic = "no_untracked"     // * there is no untracked file; Args are pathspecs
	NoIgnored       Topic = "no_ignored"       // * there is no ignored file; Args are pathspecs
	Target          Topic = "target"           // what a tool's settings select, then where they say so; Args are the tool and NAME=value variables
)

// The topics about the top of a working tree.
const (
	Branch          Topic = "branch"     // no value if HEAD is detached
	Repository      Topic = "repository" // the git directory that it shares with its linked worktrees
	DefaultBranch   Topic = "default_branch"
	Branches        Topic = "branches"           // the local ones
	Clean           Topic = "clean"              // * nothing is changed or untracked
	NameKind        Topic = "name_kind"          // what Args[0] names
	PushSettings    Topic = "push_settings"      // key=value for each setting that steers a push
	NothingInTheWay Topic = "nothing_in_the_way" // * checking out the revision Args[0] overwrites no untracked or ignored file
	CommitsKept     Topic = "commits_kept"       // * other refs reach the ref Args[0]; the other Args say which refs there will be
	StashKept       Topic = "stash_kept"         // * the working tree or a ref has what the stash Args[0] has; without Args, every stash
)

// The answers on [NameKind].
const (
	kindBranch       = "branch"
	kindTag          = "tag"
	kindRevision     = "revision"      // any other name of a commit
	kindRemoteBranch = "remote_branch" // only a remote has a branch of that name
	kindNothing      = "nothing"
)

// The words among the Args of a question about a file.
const (
	argDelete = "delete"
	argGlob   = "glob" // the path is a pattern
)

// The topics about a file.
const (
	State        Topic = "state"
	UnsavedFor   Topic = "unsaved_for"   // a Go duration
	IgnoredFiles Topic = "ignored_files" // by their paths from the top of the working tree
)

// A Question is one thing to learn about the machine as it was before the call.
type Question struct {
	Topic Topic    `json:"topic"`
	Path  string   `json:"path,omitzero"`
	Args  []string `json:"args,omitzero"`
}

func (q Question) key() string {
	return string(q.Topic) + "\x00" + q.Path + "\x00" + strings.Join(q.Args, "\x00")
}

// An Answer is a list of values, which may be empty. The nil Answer is unknown.
type Answer []string

func (a Answer) known() bool { return a != nil }

// text returns the first value, or "".
func (a Answer) text() string {
	if len(a) == 0 {
		return ""
	}
	return a[0]
}

func (a Answer) yes() bool { return a.text() == "yes" }

func yesOrNo(yes bool) Answer {
	if yes {
		return Answer{"yes"}
	}
	return Answer{"no"}
}

// unlessEmpty returns the answer that is text, for which "" means unknown.
func unlessEmpty(text string) Answer {
	if text == "" {
		return nil
	}
	return Answer{text}
}

// A Source answers the questions of one call.
type Source interface {
	Answer(Question) Answer
}

type sourceKey struct{}

// WithSource returns a context under which calls learn about the machine from source, and never from the disk.
func WithSource(ctx context.Context, source Source) context.Context {
	return context.WithValue(ctx, sourceKey{}, source)
}

// A Read is a question that a call asked, with its answer.
type Read struct {
	Question
	Answer Answer `json:"answer,omitzero"`
}

// Recorded is a Source that answers as some reads did. All else is unknown.
type Recorded map[string]Answer

// Replay returns the source of these reads.
func Replay(reads []Read) Recorded {
	if len(reads) == 0 {
		return nil
	}
	recorded := make(Recorded, len(reads))
	for _, read := range reads {
		recorded[read.key()] = read.Answer
	}
	return recorded
}

// Answer implements [Source].
func (r Recorded) Answer(q Question) Answer { return r[q.key()] }
