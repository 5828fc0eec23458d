package machine_test

import (
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/celgate/celgate/policy"
)

func TestFileState(t *testing.T) {
	s := newSandbox(t, `mkdir -p art/deep mixed build/sub cache empty ../plain; echo k >mixed/kept; echo h >hidden; echo w >'we*rd'; ln -s art link; commit
		for f in art/deep/x mixed/new build/sub/o cache/x.log a.txt weird ../plain/x; do echo x >>$f; done
		git update-index --skip-worktree hidden; echo x >>hidden`)
	for name, want := range map[string]string{
		"src": "committed", "src/b.txt": "committed", "mixed/kept": "committed", "link": "committed", "'we*rd'": "committed", "src/*.txt": "committed",
		"a.txt": "uncommitted", "art": "uncommitted", "art/deep/x": "uncommitted", "link/deep": "uncommitted", "mixed": "uncommitted", "hidden": "uncommitted",
		".": "uncommitted", "a*": "uncommitted",
		"build": "ignored", "build/sub/o": "ignored", "cache": "ignored", "cache/*.log": "ignored", "build/*": "ignored", "empty": "ignored",
		"nothing": "absent", "a.txt/x": "absent", "src/*.go": "absent", "no/*": "absent",
		"../plain": "outside", ".git": "unknown", ".git/HEAD": "unknown", `"$X"`: "unknown",
	} {
		s.expect("files[0].state", "rm -rf "+name, want)
		// Past the first few paths, one survey of the whole tree answers.
		s.expect(`files.map(f, f.state)[5]`, "rm -rf src/b.txt .gitignore mixed/kept cache/x.log mixed/new "+name, want)
	}
	s.expect(state,
		"find . -name '*.log' -delete", "ignored",
		"find . -name new -delete", "uncommitted",
		"echo x >src/b.txt", "committed",
		"rm -rf build && rm -rf src", "committed",
		"make && rm -rf art", "uncommitted",
		"make && rm -rf src", "unknown",
		"mv art src/ && rm -rf src", "unknown",
		"mv art moved; rm -rf moved", "unknown",
		"git stash pop; rm -rf src", "unknown",
		"cd missing; rm -rf art", "unknown",
		"cd missing; echo x >a.txt", "unknown",
		`cd "$D"; rm -rf `+s.dir+"/p/art", "uncommitted",
		"ssh host rm -rf "+s.dir+"/p/src", "unknown")

	event := s.event("")
	event.Tool, event.Payload = "Write", map[string]any{"input": map[string]any{"file_path": "nothing"}}
	if got := s.valueOn(event, state); got != "absent" {
		t.Errorf("a file tool's new file is %s", got)
	}
	if event.Project += "/not-here"; s.valueOn(event, state) != "unknown" {
		t.Error("a file is known in a project that is not on this machine")
	}
}

func TestStateOfRepositoriesInATree(t *testing.T) {
	s := newSandbox(t, `git init -q ../lib; (cd ../lib; echo l >l.txt; commit); git submodule -q add ../lib third/lib; commit
		git clone -q ../lib clones/pushed; git clone -q ../lib work/ahead; (cd work/ahead; echo n >n; commit)`)
	s.expect(state, "rm -rf third", "committed", "rm -rf clones", "committed", "rm -rf work", "uncommitted", "rm -rf work/ahead", "uncommitted",
		"rm work/ahead/n", "committed", "chmod -R u+w work", "committed")
	s.run("echo x >third/lib/new")
	s.expect(state, "rm -rf third", "uncommitted", "rm -rf third/lib", "uncommitted")
	s.expectSafe("git reset --hard")
	s.expectUnsafe("git rm -rf third", "git submodule deinit -f third/lib")
}

func TestManyFilesStayWithinTheLimitOnProcesses(t *testing.T) {
	s := newSandbox(t, "touch $(seq 200)")
	s.expect(`files.filter(f, f.state == "uncommitted").size()`, "rm {1..200}", "200")
}

func TestUnsavedFor(t *testing.T) {
	s := newSandbox(t, `mkdir art fresh build ../plain; for f in art/old art/new fresh/new fresh/x.log build/o ../plain/x; do echo x >$f; done
		old art/old fresh/x.log build/o src/b.txt ../plain/x`)
	const age = `files[0].unsaved_for > duration("24h")`
	s.expect(age, "rm -rf art", "true", "make; rm -rf art", "true", "rm -rf .", "true", "rm art/o*", "true", "rm -rf ../plain", "true",
		"rm -rf fresh", "false", "rm art/n*", "false", "rm -rf build", "false", "rm -rf src", "false", `rm -rf "$X"`, "false")
}

func TestTarget(t *testing.T) {
	s := newSandbox(t, "mkdir -p infra/.terraform; printf staging >infra/.terraform/environment")
	s.write("home/.kube/config", "\ufeffapiVersion: v1\r\ncurrent-context: \"dev\"\r\n")
	s.write("home/other.json", `{"current-context": "other"}`)
	s.write("home/none", "current-context: ''\n")
	s.write("home/broken", "current-context: [")
	s.write("home/.config/gcloud/active_config", "work")
	s.write("home/.config/gcloud/configurations/config_work", "[billing]\r\nproject = no\r\n[core]\r\nproject = shop\r\n")
	s.write("home/.config/gcloud/configurations/config_play", "[core]\nproject=toy\n")
	const target = last + ".target"
	s.expect(target,
		"kubectl delete pod x", "dev",
		"helm uninstall x", "dev",
		`kubectl --context prod delete pod "$P"`, "prod",
		"ssh host kubectl --context prod get pods", "prod",
		"helm --kube-context prod list", "prod",
		"KUBECONFIG=~/missing:$HOME/none:$HOME/other.json:$HOME/.kube/config kubectl get pods", "other",
		"kubectl --kubeconfig ~/other.json get pods", "other",
		"echo x >x.yaml; kubectl get pods; kubectl apply -f x.yaml", "dev",
		"kubectl config use-context prod && kubectl get pods", "prod",
		"kubectl config use-context prod; kubectl get pods", "",
		"cp x ~/.kube/config; kubectl get pods", "",
		"aws eks update-kubeconfig --name p && kubectl get pods", "",
		"kubectx prod && kubectl get pods", "",
		"KUBECONFIG=~/broken kubectl get pods", "",
		"KUBECONFIG=$K kubectl get pods", "",
		"kubectl --server https://x.example get pods", "",
		`kubectl --context "$C" get pods`, "",
		"kubectl get pods $FLAGS", "",
		"sudo kubectl get pods", "",
		"ssh host kubectl get pods", "",

		"aws s3 ls", "default",
		"AWS_PROFILE=a aws s3 ls --profile b", "b",
		"export AWS_PROFILE=a; aws s3 ls", "a",
		"AWS_PROFILE=a; aws s3 ls", "",
		"AWS_ACCESS_KEY_ID=k aws s3 ls", "",

		"gcloud sql instances delete x", "shop",
		"gcloud --project p sql instances list", "p",
		"gcloud --configuration play sql instances list", "toy",
		"CLOUDSDK_CORE_PROJECT=q gcloud sql instances list", "q",
		"gcloud config set project r && gcloud sql instances list", "r",

		"terraform apply", "default",
		"terraform -chdir=infra apply", "staging",
		"cd infra && terraform init && terraform plan -out p && terraform apply p", "staging",
		"TF_WORKSPACE=prod tofu apply", "prod",
		"terraform workspace select prod && terraform apply", "prod",
		"terraform -chdir=missing apply", "",
		"ls", "")

	t.Setenv("AWS_PROFILE", "inherited")
	t.Setenv("TF_WORKSPACE", "inherited")
	s.expect(target, "aws s3 ls", "inherited", "unset AWS_PROFILE; aws s3 ls", "", "terraform workspace select prod && terraform apply", "")
	event := s.event("aws s3 ls")
	if event.Machine = new(policy.Machine); s.valueOn(event, target) != "" {
		t.Error("this process's environment was taken for that of an event which carries its machine")
	}
}

func TestMachine(t *testing.T) {
	s := newSandbox(t)
	const identity = `[machine.user, machine.groups.sort().join(","), machine.hostname, machine.os].join(" ")`
	hostname, _ := os.Hostname()
	groups := strings.Fields(s.run("id -Gn 2>/dev/null || true"))
	slices.Sort(groups)
	s.expect(identity, "ls", strings.Join([]string{strings.TrimSpace(s.run("id -un")), strings.Join(groups, ","), hostname, runtime.GOOS}, " "))

	event := s.event("ls")
	event.Machine = &policy.Machine{User: "ana", Groups: []string{"platform"}}
	if got := s.valueOn(event, identity); got != "ana platform  " {
		t.Errorf("an event's own machine reads %q", got)
	}
}
