package cli

import (
	"fmt"
	"os/exec"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/celgate/celgate/internal/gate/statedir"
	"github.com/celgate/celgate/internal/host/install"
	"github.com/celgate/celgate/internal/text/term"
)

// wrapMCP puts the proxy before the servers in each file.
func (j *settingsJob) wrapMCP(cmd *cobra.Command, files []string) error {
	wrapped := 0
	err := j.runMCP(cmd, files, func(path string) (*install.MCPChange, error) {
		change, err := install.WrapMCP(path, j.options, statedir.Local())
		if err == nil {
			wrapped += change.Wrapped
		}
		return change, err
	})
	if wrapped == 0 || j.dryRun {
		return err
	}
	if _, missing := exec.LookPath(j.options.Binary); missing != nil {
		fmt.Fprintf(cmd.OutOrStdout(), "There is no program %s yet. Until there is, the wrapped servers do not start.\n", term.Safe(j.options.Binary))
	}
	if err == nil {
		fmt.Fprintln(cmd.OutOrStdout(), "Restart the client, then run `celgate doctor`.")
	}
	return err
}

func (j *settingsJob) unwrapMCP(cmd *cobra.Command, files []string) error {
	return j.runMCP(cmd, files, func(path string) (*install.MCPChange, error) {
		return install.UnwrapMCP(path, j.options.Binary, statedir.Local())
	})
}

// runMCP changes each file. One that fails does not hold up the others.
func (j *settingsJob) runMCP(cmd *cobra.Command, files []string, plan func(path string) (*install.MCPChange, error)) (failed error) {
	out := cmd.OutOrStdout()
	for _, file := range files {
		path, err := filepath.Abs(file)
		if err != nil {
			return err
		}
		change, err := plan(path)
		if err == nil && !j.dryRun {
			err = change.Apply()
		}
		if err != nil {
			fmt.Fprintf(cmd.ErrOrStderr(), "celgate: %s\n", term.Safe(err.Error()))
			failed = exitCode(1)
			continue
		}
		verb := "are"
		if j.dryRun {
			verb = "would be"
		}
		fmt.Fprintf(out, "%s: %d of %d MCP servers %s behind celgate\n", term.Safe(path), change.Wrapped, change.Servers, verb)
		for _, note := range change.Notes {
			fmt.Fprintf(out, "  %s\n", note)
		}
		if j.dryRun {
			printDiff(out, change.Diff())
		}
	}
	return failed
}
