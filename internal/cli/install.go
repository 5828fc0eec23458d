package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/celgate/celgate/internal/encoding/configtree"
	"github.com/celgate/celgate/internal/gate"
	"github.com/celgate/celgate/internal/host"
	"github.com/celgate/celgate/internal/host/install"
	"github.com/celgate/celgate/internal/host/settings"
	"github.com/celgate/celgate/internal/text/term"
)

// settingsFlags are the flags that install and uninstall share.
type settingsFlags struct {
	hosts  []string
	scope  string
	root   string
	binary string
	dryRun bool

	mcpConfigs []string
}

func (f *settingsFlags) register(cmd *cobra.Command, defaultHosts string) {
	flags := cmd.Flags()
	flags.StringSliceVar(&f.hosts, "host", nil, strings.Join(host.Names(), ", ")+"; repeatable (default: "+defaultHosts+")")
	flags.StringVar(&f.scope, "scope", string(settings.User), "whose settings: user, project or managed")
	flags.StringVar(&f.root, "root", "", "with managed scope, work under this `directory` instead of /")
	flags.StringVar(&f.binary, "binary", "", "the `path` by which hosts start celgate (default: this program's)")
	flags.BoolVar(&f.dryRun, "dry-run", false, "show the changes as a diff, and write nothing")
	flags.StringArrayVar(&f.mcpConfigs, "mcp-config", nil, "change the servers in this MCP client's settings `file`, and leave hooks alone; repeatable")
}

// A settingsJob is a checked command line.
type settingsJob struct {
	machine install.Machine
	options install.Options
	hosts   []*host.Host
	named   bool // the hosts were asked for by name
	dryRun  bool
}

func (f *settingsFlags) job() (*settingsJob, error) {
	j := &settingsJob{options: install.Options{Scope: settings.Scope(f.scope)}, named: len(f.hosts) > 0, dryRun: f.dryRun}
	switch scope := j.options.Scope; {
	case scope != settings.User && scope != settings.Project && scope != settings.Managed:
		return nil, usageError{fmt.Errorf("unknown scope %q: the scopes are user, project and managed", f.scope)}
	case f.mcpConfigs != nil && (j.named || scope != settings.User || f.root != ""):
		return nil, usageError{errors.New("--mcp-config names the file to change, so it takes no --host, --scope or --root")}
	case f.root != "" && scope != settings.Managed:
		return nil, usageError{errors.New("--root needs --scope managed")}
	}
	var err error
	if j.hosts, err = hostsNamed(f.hosts); err != nil {
		return nil, err
	}
	if j.machine, err = localMachine(f.root); err != nil {
		return nil, err
	}
	switch j.options.Binary = f.binary; {
	case f.binary == "":
		j.options.Binary, err = ownPath()
	case filepath.Base(f.binary) != f.binary: // a bare name is left to the host's PATH
		j.options.Binary, err = filepath.Abs(f.binary)
	}
	return j, err
}

// hostsNamed returns those hosts, each once, or all of them if none is named.
func hostsNamed(names []string) ([]*host.Host, error) {
	for _, name := range names {
		if _, err := host.Named(name); err != nil {
			return nil, usageError{err}
		}
	}
	unwanted := func(h *host.Host) bool { return len(names) > 0 && !slices.Contains(names, h.Name) }
	return slices.DeleteFunc(host.All(), unwanted), nil
}

func localMachine(root string) (install.Machine, error) {
	project, err := os.Getwd()
	if err == nil && root != "" {
		root, err = filepath.Abs(root)
	}
	return install.Local(project, root), err
}

// ownPath prefers the path that the program was started by: a package manager's
// link outlives the versioned file behind it.
func ownPath() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	if started, err := exec.LookPath(os.Args[0]); err == nil && install.SameFile(started, self) {
		return filepath.Abs(started)
	}
	return self, nil
}

func installCommand() *cobra.Command {
	var flags settingsFlags
	var policies policyFlags
	cmd := &cobra.Command{
		Use:   "install",
		Short: "Make agents call celgate",
		Long: `Add celgate's hook to the settings of each agent in use, or of those that --host names.
The rest of each file stays as it is. Afterwards, run 'celgate doctor'.

With --mcp-config, put 'celgate mcp' in front of each server in that file instead.`,
		Example: "  celgate install\n  celgate install --host codex --policy guard.yaml --dry-run\n" +
			"  celgate install --host opencode,pi --scope project\n" +
			"  celgate install --mcp-config ~/.cursor/mcp.json\n" +
			"  sudo celgate install --scope managed",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			j, err := flags.job()
			if err != nil {
				return err
			}
			if !j.named && j.options.Scope != settings.Managed && flags.mcpConfigs == nil {
				if j.hosts = slices.DeleteFunc(j.hosts, func(h *host.Host) bool { return !j.machine.Has(h) }); len(j.hosts) == 0 {
					return errors.New("found no agent on this machine: name one with --host")
				}
			}
			if err := j.usePolicies(policies.sources); err != nil {
				return err
			}
			if flags.mcpConfigs != nil {
				return j.wrapMCP(cmd, flags.mcpConfigs)
			}
			err = j.run(cmd, j.machine.Install, "installed in", "already installed in")
			j.advise(cmd.OutOrStdout(), err == nil)
			return err
		},
	}
	flags.register(cmd, "those in use; in managed scope, all")
	policies.register(cmd)
	return cmd
}

func uninstallCommand() *cobra.Command {
	var flags settingsFlags
	cmd := &cobra.Command{
		Use:     "uninstall",
		Short:   "Remove celgate from agents' settings",
		Example: "  celgate uninstall --host claude\n  celgate uninstall --mcp-config ~/.cursor/mcp.json",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			j, err := flags.job()
			if err != nil {
				return err
			}
			if flags.mcpConfigs != nil {
				return j.unwrapMCP(cmd, flags.mcpConfigs)
			}
			return j.run(cmd, j.machine.Uninstall, "removed from", "not installed in")
		},
	}
	flags.register(cmd, "all")
	return cmd
}

// usePolicies makes paths absolute, since hooks start anywhere, and refuses a
// policy that would block every call. Under a root, paths are another machine's.
func (j *settingsJob) usePolicies(sources []string) (err error) {
	for _, source := range sources {
		if !configtree.IsPack(source) {
			if source, err = filepath.Abs(source); err != nil {
				return err
			}
		}
		j.options.Policies = append(j.options.Policies, source)
	}
	if len(sources) == 0 || j.machine.Root != "" {
		return nil
	}
	if _, err := gate.Verify((&policyFlags{sources: sources}).load()); err != nil {
		return fmt.Errorf("nothing was installed, because the policy does not load:\n%w", err)
	}
	return nil
}

// run changes each host's file. One that fails does not hold up the others.
func (j *settingsJob) run(cmd *cobra.Command, plan func(*host.Host, install.Options) (*install.Change, error), done, needless string) error {
	var failed error
	out := cmd.OutOrStdout()
	for _, h := range j.hosts {
		if !j.named && !h.Settings.Has(j.options.Scope) {
			fmt.Fprintf(out, "%s: skipped, since it takes no hooks from %s settings\n", h.Title, j.options.Scope)
			continue
		}
		change, err := plan(h, j.options)
		if err == nil && !j.dryRun {
			err = change.Apply()
		}
		switch {
		case err != nil:
			fmt.Fprintf(cmd.ErrOrStderr(), "celgate: %s: %s\n", h.Title, term.Safe(err.Error()))
			failed = exitCode(1)
			continue
		case !change.Needed():
			fmt.Fprintf(out, "%s: %s %s\n", h.Title, needless, term.Safe(change.Path))
		case j.dryRun:
			fmt.Fprintf(out, "%s: would be %s %s\n", h.Title, done, term.Safe(change.Path))
			printDiff(out, change.Diff())
		default:
			fmt.Fprintf(out, "%s: %s %s\n", h.Title, done, term.Safe(change.Path))
		}
		for _, note := range change.Notes {
			fmt.Fprintf(out, "  %s\n", note)
		}
	}
	return failed
}

func (j *settingsJob) advise(w io.Writer, succeeded bool) {
	binary := term.Safe(j.options.Binary)
	if succeeded && j.options.Scope == settings.Project && filepath.IsAbs(binary) {
		fmt.Fprintf(w, "The hooks run %s. To share them with others, install with --binary celgate.\n", binary)
	}
	if j.machine.Root != "" {
		fmt.Fprintf(w, "The hooks run %s, which must exist wherever these files go: see --binary.\n", binary)
		return
	}
	if _, err := exec.LookPath(j.options.Binary); err != nil {
		fmt.Fprintf(w, "There is no program %s yet. Until there is, the agents refuse every call.\n", binary)
	}
	if succeeded && !j.dryRun {
		fmt.Fprintln(w, "Restart running agents, then run `celgate doctor`.")
	}
}

func printDiff(w io.Writer, diff string) {
	style := term.NewStyle(w)
	for line := range strings.Lines(diff) {
		cells := strings.Split(strings.TrimRight(line, "\r\n"), "\t")
		for i, cell := range cells {
			cells[i] = term.Safe(cell)
		}
		switch line = strings.Join(cells, "\t"); {
		case strings.HasPrefix(line, "+"):
			line = style.Green(line)
		case strings.HasPrefix(line, "-"):
			line = style.Red(line)
		}
		fmt.Fprintln(w, line)
	}
}
