package cli

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"strconv"
	"time"

	"github.com/moby/sys/atomicwriter"
	"github.com/spf13/cobra"

	"github.com/celgate/celgate/internal/bundle"
	"github.com/celgate/celgate/internal/bundle/installed"
	"github.com/celgate/celgate/internal/gate/layers"
	"github.com/celgate/celgate/internal/text/term"
)

func bundleCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "bundle",
		Short: "Build, sync and inspect signed policy bundles",
		Example: `  celgate bundle build policy/ --name corp --serial 42 -o corp.tgz
  ssh-keygen -Y sign -f key -n celgate-bundle corp.tgz
  celgate bundle sync https://policy.corp.example/corp.tgz --signers allowed_signers`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return usageError{errors.New("name one of build, sync and inspect")}
		},
	}
	cmd.AddCommand(bundleBuildCommand(), bundleSyncCommand(), bundleInspectCommand())
	return cmd
}

type bundleBuildFlags struct {
	id     installed.ID
	output string
}

// A decimal is a flag's number. An ordinary integer flag would read 010 as octal.
type decimal int64

func (d *decimal) String() string { return strconv.FormatInt(int64(*d), 10) }
func (*decimal) Type() string     { return "int64" }

func (d *decimal) Set(text string) error {
	n, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		return fmt.Errorf("want a decimal number: %w", errors.Unwrap(err))
	}
	*d = decimal(n)
	return nil
}

func bundleBuildCommand() *cobra.Command {
	var f bundleBuildFlags
	cmd := &cobra.Command{
		Use:   "build DIR --name NAME --serial N -o FILE",
		Short: "Check, test and pack a policy directory",
		Long: `Run check and test on a policy directory, and pack it with its scripts. The same
content always gives the same bytes. Sign the result with ssh-keygen.`,
		Args: cobra.ExactArgs(1),
		RunE: f.build,
	}
	cmd.Flags().StringVar(&f.id.Name, "name", "", "the bundle's name, which every later one must have too")
	cmd.Flags().Var((*decimal)(&f.id.Serial), "serial", "a `number` higher than that of every earlier bundle")
	cmd.Flags().StringVarP(&f.output, "output", "o", "", "the `file` to write")
	return cmd
}

func (f *bundleBuildFlags) build(cmd *cobra.Command, args []string) error {
	if f.id.Name == "" || !cmd.Flags().Changed("serial") || f.output == "" {
		return usageError{errors.New("--name, --serial and --output are required")}
	}
	if err := bundle.CheckID(f.id); err != nil {
		return usageError{err}
	}
	b, err := bundle.Collect(args[0], f.id, f.output)
	if err != nil {
		return err
	}
	if err := (&checkFlags{format: "text"}).check(cmd, args); err != nil {
		return err
	}
	if err := new(testFlags).runTests(cmd, args); err != nil && !errors.Is(err, errNoTests) {
		return err
	}
	archive, warnings, err := b.Pack()
	if err != nil {
		return err
	}
	printWarnings(cmd.ErrOrStderr(), warnings)
	if err := atomicwriter.WriteFile(f.output, archive, 0o644); err != nil {
		return err
	}
	fmt.Fprintf(cmd.OutOrStdout(), "wrote %s: %s, sha256 %x\n", term.Safe(f.output), f.id, sha256.Sum256(archive))
	return nil
}

type bundleSyncFlags struct {
	bundle.Sync
	timeout time.Duration
}

func bundleSyncCommand() *cobra.Command {
	var f bundleSyncFlags
	cmd := &cobra.Command{
		Use:   "sync URL|FILE --signers FILE",
		Short: "Verify a bundle, and put it in force",
		Long: `Fetch a bundle and the .sig beside it, verify the signature, compile the policy, and swap
it in. It must have the name of the bundle in place, and a higher serial.

Exit 0 if that bundle is now in force, or was already. After a failure, the last good one stays.`,
		Args: cobra.ExactArgs(1),
		RunE: f.sync,
	}
	cmd.Flags().StringVar(&f.Signers, "signers", "", "the `file` of keys that may sign, in OpenSSH's allowed-signers format")
	cmd.Flags().StringVar(&f.Dir, "dir", "", "the policy `directory` to sync into (default: the system layer)")
	cmd.Flags().StringVar(&f.Name, "name", "", "refuse a bundle of any other name, on the first sync too")
	cmd.Flags().DurationVar(&f.timeout, "timeout", 2*time.Minute, "give up on the download, or on waiting for another sync, after this long")
	return cmd
}

func (f *bundleSyncFlags) sync(cmd *cobra.Command, args []string) error {
	switch {
	case f.Signers == "":
		return usageError{errors.New("--signers is required")}
	case f.Dir == "" && cmd.Flags().Changed("dir"):
		return usageError{errors.New("--dir is empty")}
	case f.timeout <= 0:
		return usageError{errors.New("--timeout must be positive")}
	}
	// A service may have no home, and a policy whose log is under ~ would then not load.
	if _, err := os.UserHomeDir(); err != nil {
		_ = os.Setenv("HOME", "/") // if this fails, loading says what is missing
	}
	f.Source, f.Dir = args[0], cmp.Or(f.Dir, layers.LocalPlaces().System)
	ctx, cancel := context.WithTimeoutCause(cmd.Context(), f.timeout, fmt.Errorf("timed out after %s", f.timeout))
	defer cancel()
	result, err := f.Run(ctx)
	if err != nil {
		return err
	}
	change := map[bundle.Change]string{bundle.Unchanged: "unchanged", bundle.Installed: "installed", bundle.Repaired: "repaired"}[result.Change]
	fmt.Fprintln(cmd.OutOrStdout(), term.Safe(fmt.Sprintf("%s in %s: %s, signed by %s", change, f.Dir, result.ID, result.Signer)))
	return nil
}

type bundleInspectFlags struct {
	signers string
	json    bool
}

func bundleInspectCommand() *cobra.Command {
	var f bundleInspectFlags
	cmd := &cobra.Command{
		Use:   "inspect FILE|DIR",
		Short: "Show a bundle's name, serial and files",
		Long: `Show a bundle's file, or the bundle that was synced into a directory. The signature is
verified only with --signers. Exit 1 if it does not hold, or if the bundle is damaged.`,
		Args: cobra.ExactArgs(1),
		RunE: f.inspect,
	}
	cmd.Flags().StringVar(&f.signers, "signers", "", "verify the signature against this allowed-signers `file`")
	cmd.Flags().BoolVar(&f.json, "json", false, "print JSON")
	return cmd
}

func (f *bundleInspectFlags) inspect(cmd *cobra.Command, args []string) (err error) {
	var signers *bundle.Signers
	if cmd.Flags().Changed("signers") {
		if signers, err = bundle.ReadSigners(f.signers); err != nil {
			return err
		}
	}
	report, err := bundle.Inspect(args[0], signers)
	if err != nil {
		return err
	}
	if f.json {
		return printJSON(cmd.OutOrStdout(), report)
	}
	return report.Print(cmd.OutOrStdout())
}
