package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"time"

	"github.com/spf13/cobra"

	"github.com/celgate/celgate/internal/mcpproxy"
	"github.com/celgate/celgate/internal/mcpproxy/pins"
)

// surveyTimeout leaves time for a server that npx or uvx must first download.
const surveyTimeout = 2 * time.Minute

type mcpPinFlags struct {
	mcpServerFlags
	check bool
}

func mcpPinCommand() *cobra.Command {
	var flags mcpPinFlags
	cmd := &cobra.Command{
		Use:   "pin --name NAME --lock FILE (--url URL | -- COMMAND [ARG...])",
		Short: "Record a server's tools and instructions in a lock file",
		Long: `Record a server's whole tool definitions and its instructions in a lock file, and
show what has changed. Other servers in the file stay as they are. Review the
file, and give it to 'celgate mcp --lock'.`,
		Example: `  celgate mcp pin --name files --lock mcp.lock -- npx -y @modelcontextprotocol/server-filesystem .`,
		RunE:    flags.run,
	}
	flags.register(cmd, "the lock `file` (required)")
	cmd.Flags().BoolVar(&flags.check, "check", false, "write nothing, and exit 1 if the server differs from its pins")
	return cmd
}

func (f *mcpPinFlags) run(cmd *cobra.Command, command []string) error {
	dial, err := f.dialer(cmd, command)
	if err != nil {
		return err
	}
	if f.lock == "" {
		return usageError{errors.New("--lock is required")}
	}
	ctx, stop := interruptible(cmd.Context())
	defer stop()
	ctx, cancel := context.WithTimeoutCause(ctx, surveyTimeout, fmt.Errorf("no answer within %s", surveyTimeout))
	defer cancel()
	current, err := pins.Survey(ctx, dial, buildVersion(), slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), nil)))
	if err != nil {
		return err
	}
	lock, err := pins.Read(f.lock)
	if errors.Is(err, fs.ErrNotExist) {
		lock = pins.NewLock()
	} else if err != nil {
		return err
	}
	name, out := mcpproxy.Name(f.name), cmd.OutOrStdout()
	diff := pins.Diff(lock.Servers[name], current)
	if diff == "" && lock.Servers[name] != nil {
		fmt.Fprintf(out, "%s is as it was pinned.\n", name)
		return nil
	}
	fmt.Fprint(out, diff)
	if f.check {
		return fmt.Errorf("%s differs from %s", name, f.lock)
	}
	lock.Servers[name] = current
	if err := lock.Write(f.lock); err != nil {
		return err
	}
	fmt.Fprintf(out, "Pinned %s in %s. Tools: %d.\n", name, f.lock, len(current.Tools))
	return nil
}
