package machine_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// TestPushesAgreeWithGit asks git itself, by a dry run against local repositories.
func TestPushesAgreeWithGit(t *testing.T) {
	s := newSandbox(t, `origin; git init -q --bare ../fork.git; git remote add fork ../fork.git; topic; git tag v1; git branch lone
		git push -qu origin topic; git push -q origin topic:other; git push -q fork main topic; cp .git/config ../config; cp ~/.gitconfig ../global`)
	commands := []string{
		"", "origin", "fork", "origin topic", "origin HEAD", "origin @", "origin topic:main", "origin HEAD:refs/heads/new", "origin +topic main", "origin heads/topic",
		"origin :other", "origin --delete other", "origin v1", "origin tag v1", "origin v1:v2", "--all", "fork --all", "--repo=fork", "origin HEAD:refs/for/main",
		"origin refs/heads/*:refs/heads/copy/*",
	}
	compared := 0
	for _, settings := range []string{
		"true",
		"git config --global push.default current",
		"git config push.default upstream; git config branch.topic.merge refs/heads/main",
		"git config push.default upstream",
		"git config push.default current; git config remote.pushDefault fork",
		"git config push.default current; git config remote.pushDefault origin; git config branch.topic.pushRemote fork",
		"git config branch.topic.remote fork",
		"git config remote.origin.push refs/heads/topic:refs/heads/main",
		"git config remote.origin.push 'refs/heads/*:refs/heads/me/*'; git config --add remote.origin.push HEAD:refs/heads/last",
		"git config remote.origin.push HEAD",
		"git config push.autoSetupRemote true; git config --remove-section branch.topic",
		"git config --remove-section branch.topic; git config --remove-section remote.origin; git config push.default current",
	} {
		s.run("cp ../config .git/config; cp ../global ~/.gitconfig; " + settings)
		for _, args := range commands {
			cmd := exec.Command("git", append([]string{"push", "--dry-run", "--porcelain"}, strings.Fields(args)...)...)
			cmd.Dir = s.dir + "/p"
			out, err := cmd.Output()
			if err != nil {
				continue // git refuses, so whatever is listed is too much
			}
			command := "git push " + strings.ReplaceAll(args, "refs/heads/*:refs/heads/copy/*", "'refs/heads/*:refs/heads/copy/*'")
			got := strings.Split(strings.ReplaceAll(s.valueOn(s.event(command), pushes), "+", ""), ", ")
			if slices.Sort(got); !slices.Equal(got, updatesIn(string(out))) {
				t.Errorf("%s\n%s: got %q, and git says\n%s", settings, command, got, out)
			}
			compared++
		}
	}
	if compared < 200 {
		t.Errorf("git accepted only %d pushes", compared)
	}
}

// updatesIn words what git push --porcelain prints as the expression pushes does.
func updatesIn(porcelain string) (updates []string) {
	remote := ""
	for line := range strings.Lines(porcelain) {
		if url, ok := strings.CutPrefix(line, "To ../"); ok {
			remote = strings.TrimSuffix(url, ".git\n")
		}
		if fields := strings.Split(line, "\t"); len(fields) == 3 {
			_, ref, _ := strings.Cut(fields[1], ":")
			ref = strings.NewReplacer("refs/heads/", "", "refs/tags/", "tag ").Replace(ref)
			updates = append(updates, remote+" "+map[string]string{"-": ":"}[fields[0]]+ref)
		}
	}
	slices.Sort(updates)
	return updates
}

func TestPushes(t *testing.T) {
	s := newSandbox(t, "origin; topic; git worktree add -q --detach ../loose")
	s.expect(pushes,
		"git push -f", "origin +topic",
		"git push --force-with-lease", "origin ~topic",
		"git push --force-with-lease origin +main topic", "origin +main, origin ~topic",
		"git push --recurse-submodules check --no-verify --signed origin", "origin topic",
		"git push --new-option x origin", "x origin?",
		"git push origin head", "origin topic",
		"git push --tags", "origin tag *",
		"git push --follow-tags", "origin topic, origin tag *",
		"git push --mirror", "origin +tag *, origin +main, origin +topic, origin +:?",
		"git push --prune origin topic", "origin topic, origin :?",
		"git push origin :", "origin main, origin topic",
		"git push origin 'refs/tags/*'", "origin tag *",
		"git tag v2 && git push origin v2", "origin tag v2",
		"git push https://me:pw@git.example/r main", "https://git.example/r main",
		"git push -n; git status", "",

		"git add . && git commit -m x && git push", "origin topic",
		"git switch main && git push", "origin main",
		"git checkout -b new && git push -u origin HEAD", "origin new",
		"git switch main; git push", "origin topic?, origin main?",
		"make && git push", "origin topic?",
		"make && git push origin topic", "origin topic",
		`git switch "$B" && git push`, "origin topic?",
		"git -C ../loose push", "origin ?",
		"git -c push.default=matching push", " ?",
		"git -c remote.origin.push=topic:main push origin topic", "origin topic?",
		"git config push.default upstream; git push origin topic", "origin topic?",
		`git push origin "$B"`, "origin ?",
		`git push origin "$B":main`, "origin main?",
		`git push "$R" main`, " main?",
		"git push $ARGS", " ?,  topic?",
		`git "$@"`, " ?",
		"$GIT push", " ?",
		"git subtree push --prefix=lib origin main", " ?",

		"cd / && git push origin main", "origin main",
		"ssh host git push -f origin HEAD:main", "origin +main",
		"cd / && git push", " ?",
		"cd / && git push origin HEAD", "origin ?",
		"cd / && git push --all origin", "origin ?")
}
