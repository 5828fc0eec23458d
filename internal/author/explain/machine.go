package explain

import (
	"cmp"
	"context"
	"strings"

	"github.com/celgate/celgate/internal/celenv"
	"github.com/celgate/celgate/internal/facts/machine"
	"github.com/celgate/celgate/internal/text/term"
)

// questions words the topics whose names do not speak for themselves.
var questions = map[machine.Topic]string{
	machine.Root:            "top of the working tree",
	machine.Unchanged:       "tracked files are as committed",
	machine.NoUntracked:     "no file is untracked",
	machine.NoIgnored:       "no file is ignored",
	machine.Clean:           "nothing is changed or untracked",
	machine.NameKind:        "what git takes this name for",
	machine.NothingInTheWay: "no untracked or ignored file is in the way",
	machine.CommitsKept:     "another ref keeps its commits",
	machine.StashKept:       "the stashed changes exist elsewhere",
	machine.UnsavedFor:      "age of the oldest uncommitted file",
}

// machineReads writes each question about the machine with its answer.
func (p Printer) machineReads(reads []machine.Read) {
	if len(reads) > 0 {
		p.heading("read from the machine")
	}
	for _, read := range reads {
		question := cmp.Or(questions[read.Topic], strings.ReplaceAll(string(read.Topic), "_", " "))
		if len(read.Args) > 0 {
			question += " (" + strings.Join(read.Args, " ") + ")"
		}
		answer := strings.Join(read.Answer, ", ")
		if read.Answer == nil {
			answer = "unknown"
		} else if answer == "" {
			answer = "none"
		}
		line := term.Safe(question + ": " + answer)
		if read.Path != "" {
			line += "  " + p.Style.Dim(term.Safe(read.Path))
		}
		p.line("  %s", line)
	}
}

// addMachineFacts shows beside each command and file what the reads make of it. It asks the machine nothing more.
func (r *Report) addMachineFacts(ctx context.Context, scope *celenv.Scope, view *celenv.View) {
	if len(r.Machine) == 0 {
		return
	}
	scope.ReadMachine(machine.WithSource(ctx, machine.Replay(r.Machine)))
	commands, _ := scope.Facts(view).Commands() // a list that fails is not in the report
	for i, item := range r.Facts["commands"] {
		c, repo := commands[i], map[string]any{}
		putIfKnown(repo, "branch", c.Context.Branch(c))
		putIfKnown(repo, "default_branch", c.Context.DefaultBranch(c))
		if putIfKnown(repo, "clean", c.Context.Clean(c)); len(repo) > 0 {
			item["repo"] = repo
		}
		putIfKnown(item, "loses_nothing", c.Context.LosesNothing(c))
		putIfKnown(item, "loses_commits", c.Context.LosesCommits(c))
		putIfKnown(item, "throwaway", c.Context.Throwaway(c))
		putIfKnown(item, "target", c.Context.Target(c))
	}
	files, _ := scope.Facts(view).Files()
	for i, item := range r.Facts["files"] {
		if state := files[i].State(); state != machine.Unknown {
			item["state"] = state
		}
		putIfKnown(item, "loses_nothing", files[i].LosesNothing())
		// The other values also come of questions that no hook asked, so they would say nothing of the machine.
		if files[i].Worktree() == machine.LinkedWorktree {
			item["worktree"] = machine.LinkedWorktree
		}
		if age := files[i].UnsavedFor(); age > 0 {
			item["unsaved_for"] = age.String()
		}
	}
}

func putIfKnown[T comparable](item map[string]any, key string, value T) {
	if value != *new(T) {
		item[key] = value
	}
}
