package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/celgate/celgate/internal/celenv"
	"github.com/celgate/celgate/internal/gate"
	"github.com/celgate/celgate/internal/host"
	"github.com/celgate/celgate/internal/stack"
	"github.com/celgate/celgate/internal/telemetry"
	"github.com/celgate/celgate/internal/text/term"
)

type hookFlags struct {
	policyFlags
	store                storeFlag
	host, event, project string
	timeout              time.Duration
}

func hookCommand() *cobra.Command {
	var h hookFlags
	cmd := &cobra.Command{
		Use:   "hook --host HOST",
		Short: "Answer an agent's hook call: its JSON in, its answer out",
		Long: `Read one hook call from standard input and answer it as that host expects.

If the policy has no opinion, print nothing, unless the host needs an answer. Every
failure, from a broken policy to a wrong flag, becomes a refusal that the host honours,
except on events where nothing can be refused.

'celgate install' sets this command up.`,
		Example: `  echo '{"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":"git push -f"}}' |
    celgate hook --host claude`,
		// A fault in the command line must be answered in the host's way too.
		DisableFlagParsing: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			misuse := parseAll(cmd.Flags(), args)
			if help, _ := cmd.Flags().GetBool("help"); help {
				return cmd.Help()
			}
			startQuickly()
			return h.run(cmd, misuse)
		},
	}
	cmd.Flags().StringVar(&h.host, "host", "", "the agent that calls: "+strings.Join(host.Names(), ", "))
	cmd.Flags().StringVar(&h.event, "event", "", "the host's `name` for the event, if its input has none")
	cmd.Flags().StringVar(&h.project, "project", "", "the project's root `directory` (default: the one that the host names)")
	cmd.Flags().DurationVar(&h.timeout, "timeout", defaultTimeout, "the time that the event's external actions may take together; keep it at least 3s below the host's timeout")
	h.register(cmd)
	h.registerLog(cmd)
	h.store.register(cmd, inStateDir)
	return cmd
}

// startQuickly suits the process to a life of a few milliseconds.
func startQuickly() {
	// A collection would cost a fifth of that, to free what exiting frees anyway.
	collectOnlyPast(64 << 20)
	go func() {
		stack.Reserve()
		celenv.Prepare()
	}()
}

// parseAll parses the flags. After a fault it goes on, to learn which host is to be told of it.
func parseAll(flags *pflag.FlagSet, args []string) error {
	err := flags.Parse(args)
	if err != nil {
		flags.ParseErrorsAllowlist.UnknownFlags = true
		_ = flags.ParseAll(args, func(flag *pflag.Flag, value string) error {
			_ = flag.Value.Set(value)
			return nil
		})
	} else if flags.NArg() > 0 {
		err = fmt.Errorf("unexpected argument %q", flags.Arg(0))
	}
	return err
}

func (h *hookFlags) run(cmd *cobra.Command, misuse error) error {
	caller, err := host.Named(h.host)
	if h.host == "" {
		err = errors.New("--host is required: " + strings.Join(host.Names(), ", "))
	}
	if err != nil {
		caller = host.Fallback()
	}
	if misuse = cmp.Or(misuse, err); h.timeout <= 0 {
		misuse, h.timeout = cmp.Or(misuse, errors.New("--timeout must be positive")), time.Millisecond // zero would wait for input for ever
	}
	options := host.Options{Event: h.event, Getenv: os.Getenv}
	if h.project != "" {
		options.Project, err = filepath.Abs(h.project)
		misuse = cmp.Or(misuse, err)
	}

	report := func(err error) {
		if err != nil {
			fmt.Fprintln(cmd.ErrOrStderr(), "celgate:", term.Safe(err.Error()))
		}
	}
	reportTelemetry := func(err error) { report(fmt.Errorf("telemetry: %w", err)) }
	config := h.gateConfig()
	config.Timeout, config.Telemetry = h.timeout, telemetry.ForHook(buildVersion(), reportTelemetry)
	config.Store, err = h.store.named()
	misuse = cmp.Or(misuse, err)
	g := gate.NewOneCall(config, gate.Process{BeforeExternal: beforeExternalHooks, Background: backgroundProcess})

	ctx := telemetry.Join(cmd.Context(), os.Getenv("TRACEPARENT"), os.Getenv("TRACESTATE"))
	code := deliver(g.Answer(ctx, caller, options, cmd.InOrStdin(), misuse), cmd.OutOrStdout(), cmd.ErrOrStderr())

	// The answer is out, so nothing from here on can change the decision.
	report(g.Close())
	if err := config.Telemetry.Close(); err != nil {
		reportTelemetry(err)
	}
	return code
}

func beforeExternalHooks(ctx context.Context, project string) context.Context {
	// The host may have started us in a directory that the model chose.
	_ = os.Chdir(project)
	ctx, _ = interruptible(ctx) // signals are caught until the process exits
	return ctx
}

// deliver gives the host its reply. If the host cannot hear it, exit status 2 is all that can still refuse.
func deliver(reply host.Reply, stdout, stderr io.Writer) exitCode {
	if len(reply.Stdout) == 0 && reply.Stderr == "" {
		return exitCode(reply.Exit)
	}
	// A write to a broken pipe would otherwise end the process by a signal, which hosts ignore.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	fmt.Fprint(stderr, reply.Stderr)
	_, err := stdout.Write(reply.Stdout)
	if err == nil && wasClosed(stdout) {
		err = errors.New("standard output is closed")
	}
	if err == nil || !reply.Restricts {
		return exitCode(reply.Exit)
	}
	fmt.Fprintln(stderr, "celgate: this call is refused, since the policy's answer could not be delivered:", err)
	return 2
}
