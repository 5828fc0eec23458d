package cli

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/moby/sys/atomicwriter"
	"github.com/spf13/cobra"

	"github.com/celgate/celgate/internal/gate/layers"
	"github.com/celgate/celgate/internal/text/term"
)

//go:embed starter
var starter embed.FS

func initCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "init [DIR]",
		Short: "Write a starter policy with a test",
		Long: `Write a commented policy.yaml and its policy_test.yaml. The default directory is
.celgate, which holds a project's policy. No file is overwritten.

A user's own policy, for all projects, is read from:

  Linux    ~/.config/celgate, or celgate in $XDG_CONFIG_HOME
  macOS    ~/Library/Application Support/celgate
  Windows  %AppData%\celgate`,
		Example: "  celgate init\n  celgate init policies/team",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			dir, argument := layers.ProjectDir, ""
			if len(args) > 0 {
				dir, argument = args[0], " "+term.Safe(args[0])
			}
			if err := writeStarter(dir); err != nil {
				return err
			}
			fmt.Fprintf(cmd.OutOrStdout(), "Wrote policy.yaml and policy_test.yaml in %s. Next: celgate test%s\n", term.Safe(dir), argument)
			return nil
		},
	}
}

func writeStarter(dir string) error {
	files, err := fs.Sub(starter, "starter")
	if err != nil {
		return err
	}
	names, err := fs.Glob(files, "*")
	if err != nil {
		return err
	}
	for _, name := range names {
		if _, err := fs.Lstat(os.DirFS(dir), name); !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("nothing was written to %s: %w", dir, cmp.Or(err, fmt.Errorf("%s exists", name)))
		}
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	// Half a policy would refuse every call in the project, so each file appears whole or not at all.
	for _, name := range names {
		data, _ := fs.ReadFile(files, name) // it was listed
		if err := atomicwriter.WriteFile(filepath.Join(dir, name), data, 0o644); err != nil {
			return err
		}
	}
	return nil
}
