package machine

import (
	"slices"
	"strings"

	"github.com/celgate/celgate/internal/facts/shell"
)

// A tool is a program that acts on a target, which its settings select unless the call does.
type tool struct {
	settings string // whose settings it reads, as a question on [Target] names them
	option   string // that names the target
	variable string // likewise

	// redirects lists the options and variables that lead to some other target, whose name is not known.
	redirects string

	// locators lists the variables that say which settings count. An option may stand for one.
	locators      string
	locatorOption map[string]string
}

// The names of the tools' settings.
const (
	kube      = "kube"
	aws       = "aws"
	gcloud    = "gcloud"
	terraform = "terraform"
)

func toolOf(command *shell.Command) (tool, bool) {
	switch command.Name {
	case "kubectl", "oc":
		return tool{
			settings: kube, option: "context", redirects: "server cluster",
			locators: "KUBECONFIG", locatorOption: map[string]string{"kubeconfig": "KUBECONFIG"},
		}, true
	case "helm":
		return tool{
			settings: kube, option: "kube-context", variable: "HELM_KUBECONTEXT", redirects: "kube-apiserver HELM_KUBEAPISERVER",
			locators: "KUBECONFIG", locatorOption: map[string]string{"kubeconfig": "KUBECONFIG"},
		}, true
	case "aws":
		return tool{settings: aws, option: "profile", variable: "AWS_PROFILE", locators: "AWS_DEFAULT_PROFILE AWS_ACCESS_KEY_ID"}, true
	case "gcloud":
		return tool{
			settings: gcloud, option: "project", variable: "CLOUDSDK_CORE_PROJECT", redirects: "flags-file",
			locators: "CLOUDSDK_CONFIG CLOUDSDK_ACTIVE_CONFIG_NAME", locatorOption: map[string]string{"configuration": "CLOUDSDK_ACTIVE_CONFIG_NAME"},
		}, true
	case "terraform", "tofu":
		return tool{settings: terraform, variable: "TF_WORKSPACE", locators: "TF_DATA_DIR"}, true
	}
	return tool{}, false
}

// Target returns the kube context, AWS profile, gcloud project or Terraform workspace that the command acts on.
func (c *Call) Target(command *shell.Command) string {
	return c.remember("target", command, func() (string, bool) {
		target := c.findTarget(command)
		return target, target != "" && !isUnknownText(target)
	})
}

func (c *Call) findTarget(command *shell.Command) string {
	t, ok := toolOf(command)
	if !ok || command.HasUnknownOption() {
		return ""
	}
	for name := range strings.FieldsSeq(t.redirects) {
		if command.Flag(name) || command.Env[name] != "" {
			return ""
		}
	}
	if t.option != "" && command.Flag(t.option) {
		return command.Value(t.option)
	}
	// An unknown argument may be the option, and keys outrank a profile that only a variable names.
	if command.Unknown || command.Remote || t.settings == aws && command.Env["AWS_ACCESS_KEY_ID"] != "" {
		return ""
	}
	if target, set := command.Env[t.variable]; set {
		return target
	}
	_, otherHome := command.Env["HOME"]
	args, known := t.question(command)
	if !known || otherHome || !c.runsHere(command) || command.SetsToolVariable() || !isInstalled(command) {
		return ""
	}
	return c.afterEarlierCommands(command, t, c.Reader.ask(Target, command.Cwd, args...))
}

// question returns the Args that ask what the tool's settings select.
func (t tool) question(command *shell.Command) (args []string, known bool) {
	args = []string{command.Name}
	for name := range strings.FieldsSeq(t.locators) {
		value, set := command.Env[name]
		for option, variable := range t.locatorOption {
			if variable == name && command.Flag(option) {
				value, set = command.Value(option), true
			}
		}
		if set {
			args = append(args, name+"="+value)
		}
	}
	return args, !slices.ContainsFunc(args, isUnknownText)
}

// The last of an answer's values on [Target], if celgate's own environment names the target.
const fromEnvironment = "environment"

func (c *Call) afterEarlierCommands(command *shell.Command, t tool, found Answer) string {
	target, files := found.text(), found[min(1, len(found)):]
	for _, ch := range c.before(command.Moment).changes {
		earlier, isTool := tool{}, false
		if ch.by != nil && ch.written == "" && isInstalled(ch.by) && !ch.by.Remote {
			earlier, isTool = toolOf(ch.by)
		}
		switch {
		case isTool && !maySelect(ch.by):
		case isTool && earlier.settings == t.settings && command.Requires(ch.by) && !slices.Contains(files, fromEnvironment):
			target = selectedBy(ch.by, command, t)
		case isTool, ch.anything:
			target = ""
		case ch.written != "" && slices.ContainsFunc(files, func(file string) bool { return c.Paths.Within(file, ch.written) }):
			target = ""
		case ch.git != nil && ch.git.tree != untouched && slices.ContainsFunc(files, func(file string) bool { return c.Paths.Within(file, c.rootOf(ch.by)) }):
			target = ""
		}
	}
	return target
}

// maySelect reports whether a tool's command may change some tool's target.
func maySelect(command *shell.Command) bool {
	if command.Is("kubectl config current-context", "kubectl config get-contexts", "kubectl config view", "gcloud config list", "gcloud config get",
		"gcloud config get-value", "terraform workspace list", "terraform workspace show", "tofu workspace list", "tofu workspace show") {
		return false
	}
	return len(command.Operands) > 0 && command.Subcommand() == "" || command.Is("gcloud init", "oc project") || slices.ContainsFunc(command.Operands, func(word string) bool {
		return isOneOf(word, "config configure ctx login workspace env update-kubeconfig get-credentials")
	})
}

// selectedBy returns the target that an earlier command selects for a later one, or "".
func selectedBy(earlier, later *shell.Command, t tool) string {
	own, _ := toolOf(earlier)
	before, _ := own.question(earlier)
	after, _ := t.question(later)
	if !isSpeltOut(earlier) || !slices.Equal(before[1:], after[1:]) || earlier.Cwd != later.Cwd {
		return ""
	}
	for _, form := range [...]string{
		"kubectl config use-context", "gcloud config set project", "gcloud config set core/project",
		"terraform workspace select", "terraform workspace new", "tofu workspace select", "tofu workspace new",
	} {
		if words := strings.Count(form, " "); earlier.Is(form) && len(earlier.Operands) == words+1 {
			return earlier.Operands[words]
		}
	}
	return ""
}
