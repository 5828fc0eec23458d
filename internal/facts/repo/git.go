package repo

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/celgate/celgate/internal/facts/paths"
)

// Limits for one call. Past them git gives no answer.
const (
	maxTime      = 2 * time.Second // for all its processes together
	maxProcesses = 64
	maxOutput    = 16 << 20 // bytes from one process
)

var (
	errNoGit = errors.New("no git is installed outside the directories that the agent writes")
	errLimit = errors.New("git is past a limit")
)

// Options on the command line and these variables outrank a repository's configuration.
var (
	gitOptions = []string{
		"--no-pager", "-c", "core.fsmonitor=false", "-c", "core.hooksPath=" + os.DevNull, "-c", "core.useReplaceRefs=false",
	}
	gitVariables = []string{
		"GIT_OPTIONAL_LOCKS=0", "GIT_NO_REPLACE_OBJECTS=1", "GIT_TERMINAL_PROMPT=0",
		"GIT_NO_LAZY_FETCH=1",
		"GIT_ALLOW_PROTOCOL=", // stops the fetch of a git that is too old for GIT_NO_LAZY_FETCH
	}
)

// git returns what a subcommand prints for the working tree at root.
// The subcommand must be one that applies no filter to the tree's files.
func (r *Reader) git(root string, args ...string) ([]byte, error) {
	var out boundedOutput
	err := r.run(root, []string{"GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_LITERAL_PATHSPECS=1"}, nil, &out, args)
	return out, err
}

// run runs git on the repository at root, with further variables.
func (r *Reader) run(root string, variables []string, in io.Reader, out io.Writer, args []string) error {
	if r.timeLeft <= 0 || r.processes == maxProcesses {
		return errLimit
	}
	untrusted := append(slices.Clip(r.untrusted), root)
	dirs := trustedPath(untrusted)
	program := findGit(dirs, untrusted)
	if program == "" {
		return errNoGit
	}
	start := time.Now()
	ctx, cancel := context.WithTimeout(context.Background(), r.timeLeft)
	defer cancel()

	// Naming the repository keeps git from falling back on an outer one, whose paths differ.
	cmd := exec.CommandContext(ctx, program, slices.Concat(gitOptions, []string{"--git-dir", filepath.Join(root, ".git")}, args)...)
	cmd.Stdin, cmd.Stdout, cmd.Env, cmd.WaitDelay = in, out, append(environment(dirs), variables...), maxTime/4
	cmd.Dir = filepath.Dir(program) // Windows loads libraries from there, and version managers read settings
	err := cmd.Run()
	r.processes++
	r.timeLeft -= time.Since(start)
	return err
}

// trustedPath returns the directories of $PATH that are absolute and not among the untrusted.
func trustedPath(untrusted []string) []string {
	return slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), func(dir string) bool {
		return !filepath.IsAbs(dir) || !isOutside(dir, untrusted)
	})
}

func findGit(dirs, untrusted []string) string {
	name := "git"
	if runtime.GOOS == "windows" {
		name += ".exe"
	}
	for _, dir := range dirs {
		if program, err := exec.LookPath(filepath.Join(dir, name)); err == nil && isOutside(program, untrusted) {
			return program
		}
	}
	return ""
}

// isOutside reports whether a file exists, and lies in none of dirs by its own name or by its target's.
func isOutside(file string, dirs []string) bool {
	here := paths.Here()
	target, err := filepath.EvalSymlinks(file)
	return err == nil && !slices.ContainsFunc(dirs, func(dir string) bool {
		return here.Within(here.Directory(file), here.Directory(dir)) || here.Within(here.Directory(target), here.Directory(dir))
	})
}

// environment is this process's, with the given $PATH and only our own settings for git.
func environment(path []string) []string {
	inherited := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return strings.HasPrefix(strings.ToUpper(entry), "GIT_")
	})
	return slices.Concat(inherited, gitVariables, []string{"PATH=" + strings.Join(path, string(filepath.ListSeparator))})
}

type boundedOutput []byte

func (b *boundedOutput) Write(p []byte) (int, error) {
	if len(*b)+len(p) > maxOutput {
		return 0, errLimit
	}
	*b = append(*b, p...)
	return len(p), nil
}
