package repo

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// sandbox returns an empty directory without links in its path, and gives the test a home of its own.
func sandbox(t *testing.T) string {
	t.Helper()
	if _, err := exec.LookPath("git"); err != nil || runtime.GOOS == "windows" {
		t.Skip("needs git and a POSIX shell")
	}
	t.Setenv("HOME", t.TempDir())
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

// run runs a test's own set-up in dir. The function commit commits everything there.
func run(t *testing.T, dir, script string) {
	t.Helper()
	cmd := exec.Command("sh", "-ec", "commit() { git add -A; git -c user.name=t -c user.email=t@example.com commit -qm t; }\n"+script)
	cmd.Dir, cmd.Env = dir, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + os.Getenv("HOME"), "GIT_CONFIG_NOSYSTEM=1"}
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
}

func committed(r *Reader, file, content string) bool {
	return r.Committed(Root(filepath.Dir(file)), file, io.NewSectionReader(strings.NewReader(content), 0, int64(len(content))))
}

func TestCommitted(t *testing.T) {
	const base = "git init -q; echo one >a.sh; commit; "
	for _, tt := range []struct {
		name, setup, file, content string
		want                       bool
	}{
		{"same", base, "a.sh", "one\n", true},
		{"changed", base, "a.sh", "two\n", false},
		{"another file's content", base, "b.sh", "one\n", false},
		{"only staged", base + "echo two >a.sh; git add a.sh", "a.sh", "two\n", false},
		{"no commit", "git init -q; echo one >a.sh; git add a.sh", "a.sh", "one\n", false},
		{"CRLF", base, "a.sh", "one\r\n", true},
		{"a lone CR", base, "a.sh", "o\rne\n", false},
		{"SHA-256", "git init -q --object-format=sha256; echo one >a.sh; commit", "a.sh", "one\n", true},
		{"odd names", "git init -q; mkdir ':(x) é*'; echo one >':(x) é*/a\tb'; commit", ":(x) é*/a\tb", "one\n", true},
		{"a link's target is not content", "git init -q; ln -s one a.sh; commit", "a.sh", "one", false},
		{"detached", base + "git checkout -q --detach", "a.sh", "one\n", true},
		{"worktree", base + "git worktree add -q w; cd w; echo two >a.sh; commit", "w/a.sh", "two\n", true},
		{"worktree, not the main tree's HEAD", base + "git worktree add -q w; cd w; echo two >a.sh; commit", "w/a.sh", "one\n", false},
		{"submodule", base + "git init -q s; (cd s; echo two >a.sh; commit); git submodule -q add ./s s; git submodule -q absorbgitdirs", "s/a.sh", "two\n", true},
		{"an empty .git does not stand for the outer one", base + "mkdir -p s/.git", "s/a.sh", "one\n", false},
		{"replaced commit", base + `old=$(git rev-parse HEAD); echo two >a.sh; commit; new=$(git rev-parse HEAD)
			git reset -q --soft $old; git replace $old $new; git config core.useReplaceRefs true`, "a.sh", "two\n", false},
	} {
		t.Run(tt.name, func(t *testing.T) {
			dir := sandbox(t)
			run(t, dir, tt.setup)
			if got := committed(NewReader(nil), dir+"/"+tt.file, tt.content); got != tt.want {
				t.Errorf("committed = %v, want %v", got, tt.want)
			}
		})
	}
}

func TestCRLFAcrossChunks(t *testing.T) {
	for shift := range 4 {
		text := strings.Repeat("x", chunkSize-shift) + "\r\r\n\r"
		var out strings.Builder
		n, err := copyWithLF(&out, strings.NewReader(text))
		if want := strings.ReplaceAll(text, "\r\n", "\n"); err != nil || out.String() != want || n != int64(len(want)) {
			t.Errorf("shift %d: wrote %d bytes ending in %q, %v", shift, n, strings.TrimLeft(out.String(), "x"), err)
		}
	}
}

func TestConfigurationRunsNothing(t *testing.T) {
	dir := sandbox(t)
	run(t, dir, `printf '#!/bin/sh\necho "$*" >>%s/ran\nexit 1\n' "$PWD" >spy; chmod +x spy; spy=$PWD/spy
		git init -q r; cd r; mkdir sub; echo one >a.sh; echo two >sub/b.sh; echo '* filter=x diff=x' >.gitattributes; commit
		for key in core.fsmonitor core.pager pager.ls-tree core.sshCommand core.askPass filter.x.clean filter.x.process diff.x.textconv remote.origin.uploadpack
		do git config $key $spy; done
		for hook in post-index-change reference-transaction pre-auto-gc; do mkdir -p .git/hooks; cp $spy .git/hooks/$hook; done
		git config core.repositoryFormatVersion 1; git config extensions.partialClone origin
		git config remote.origin.promisor true; git config remote.origin.url "$PWD"; git config protocol.allow always
		tree=$(git rev-parse HEAD:sub); rm -f .git/objects/$(echo $tree | sed 's|..|&/|')`)
	t.Setenv("GIT_TRACE", dir+"/ran")
	t.Setenv("GIT_OBJECT_DIRECTORY", dir)

	r := NewReader(nil)
	if !committed(r, dir+"/r/a.sh", "one\n") {
		t.Error("a committed file is not found")
	}
	if committed(r, dir+"/r/sub/b.sh", "two\n") {
		t.Error("a missing tree vouches for a file")
	}
	if ran, err := os.ReadFile(dir + "/ran"); err == nil {
		t.Fatalf("git ran or traced: %s", ran)
	}
	run(t, dir+"/r", "git status >/dev/null 2>&1 || true; test -f ../ran") // the trap does work
}

func TestOnlyTheInstalledGitRuns(t *testing.T) {
	dir := sandbox(t)
	run(t, dir, `mkdir -p scratch links r/bin; printf '#!/bin/sh\n: >%s/ran\n' "$PWD" >scratch/git; chmod +x scratch/git
		cp scratch/git r/bin; cp scratch/git .; ln -s ../scratch/git links/git; ln -s scratch linked
		cd r; git init -q; echo one >a.sh; commit`)
	t.Chdir(dir)
	planted := strings.Join([]string{".", "", dir + "/scratch", dir + "/links", dir + "/linked", dir + "/r/bin"}, ":")
	t.Setenv("PATH", planted+":"+os.Getenv("PATH"))
	if !committed(NewReader([]string{dir + "/scratch"}), dir+"/r/a.sh", "one\n") {
		t.Error("the installed git was not asked")
	}
	t.Setenv("PATH", planted)
	if committed(NewReader([]string{dir + "/scratch"}), dir+"/r/a.sh", "one\n") {
		t.Error("a file is committed although there is no git")
	}
	if _, err := os.Stat(dir + "/ran"); err == nil {
		t.Error("a planted git ran")
	}
}

func TestProcessesAreFewAndBounded(t *testing.T) {
	dir := sandbox(t)
	run(t, dir, "git init -q; echo one >a.sh; echo two >b.sh; commit; mkfifo stuck")
	r := NewReader(nil)
	if !committed(r, dir+"/a.sh", "one\n") || !committed(r, dir+"/b.sh", "two\n") || r.processes != 1 {
		t.Errorf("two files of one directory took %d processes, or were not found", r.processes)
	}

	run(t, dir, `git config include.path "$PWD/stuck"`)
	r = NewReader(nil)
	r.timeLeft = maxTime / 20
	if committed(r, dir+"/a.sh", "one\n") || committed(r, dir+"/sub/a.sh", "one\n") || r.processes != 1 {
		t.Errorf("a git that hangs gave an answer, or was started %d times", r.processes)
	}
}
