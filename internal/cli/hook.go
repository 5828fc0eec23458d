package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/celgate/celgate/internal/celenv"
	"github.com/celgate/celgate/internal/gate/detached"
	"github.com/celgate/celgate/internal/gate/statedir"
	"github.com/celgate/celgate/internal/host"
	"github.com/celgate/celgate/internal/telemetry"
	"github.com/celgate/celgate/internal/text/term"
)

// hookGrace is how long past its timeout the hook waits for the declarative
// hooks, which still run when the external ones have been cut off.
const hookGrace = 2 * time.Second

// A hookRun answers one call of a host.
type hookRun struct {
	policyFlags
	host, event, project string
	timeout              time.Duration

	call      atomic.Pointer[host.Call] // the best that is known of the call so far
	engine    *engine
	later     detached.Queue
	telemetry *telemetry.Telemetry
}

func hookCommand() *cobra.Command {
	var h hookRun
	cmd := &cobra.Command{
		Use:   "hook --host HOST",
		Short: "Answer an agent's hook call: its JSON in, its answer out",
		Long: `Read one hook call from standard input and answer it as that host expects.

No opinion is silence. Every failure, from a broken policy to a wrong flag, becomes
a refusal that the host honours, except on events where nothing can be refused.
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
	cmd.Flags().DurationVar(&h.timeout, "timeout", 25*time.Second, "how long external hooks may take in all; keep it 3s below the host's timeout")
	h.register(cmd)
	h.registerLog(cmd)
	return cmd
}

// startQuickly suits the process to a life of a few milliseconds.
func startQuickly() {
	// A collection would cost a fifth of that, to free what exiting frees anyway.
	collectOnlyPast(64 << 20)
	go celenv.Prepare()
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

func (h *hookRun) run(cmd *cobra.Command, misuse error) error {
	caller, err := host.Named(h.host)
	if h.host == "" {
		err = errors.New("--host is required: " + strings.Join(host.Names(), ", "))
	}
	if err != nil {
		caller = host.All()[0] // its input may still show who it is
	}
	if misuse = cmp.Or(misuse, err); h.timeout <= 0 {
		misuse, h.timeout = cmp.Or(misuse, errors.New("--timeout must be positive")), 0
	}
	options := host.Options{Event: h.event, Getenv: os.Getenv}
	if h.project != "" {
		options.Project, err = filepath.Abs(h.project)
		misuse = cmp.Or(misuse, err)
	}

	// A hook that outlasts the host's timeout lets the call through, whatever it waits for.
	ctx, cancel := context.WithTimeoutCause(cmd.Context(), h.timeout, fmt.Errorf("celgate hook's --timeout of %s is spent", h.timeout))
	defer cancel()
	ctx = telemetry.Join(ctx, os.Getenv("TRACEPARENT"), os.Getenv("TRACESTATE"))
	report := func(err error) { fmt.Fprintln(cmd.ErrOrStderr(), "celgate: telemetry:", term.Safe(err.Error())) }
	h.telemetry = telemetry.ForHook(buildVersion(), report)
	h.call.Store(caller.Read(nil, options))
	decided := make(chan host.Reply, 1)
	go func() { decided <- h.decide(ctx, caller, options, cmd.InOrStdin(), misuse) }()
	var reply host.Reply
	select {
	case reply = <-decided:
		defer h.finish(report)
	case <-time.After(h.timeout + hookGrace):
		reply = h.call.Load().Refuse(cmp.Or(misuse, fmt.Errorf("no decision within %s", h.timeout+hookGrace)))
	}

	if reply.Withhold != "" {
		if err := statedir.NoteWithheld(h.call.Load().Thread(), reply.Withhold); err != nil {
			reply.Stderr += "celgate: the output could not be withheld: " + term.Safe(err.Error()) + "\n"
		}
	}
	fmt.Fprint(cmd.ErrOrStderr(), reply.Stderr)
	if _, err := cmd.OutOrStdout().Write(reply.Stdout); err != nil && len(reply.Stdout) > 0 {
		fmt.Fprintln(cmd.ErrOrStderr(), "celgate:", err)
		return exitCode(2)
	}
	return exitCode(reply.Exit)
}

// finish runs after the answer is out, so that nothing in it can change the decision.
func (h *hookRun) finish(report func(error)) {
	if call := h.call.Load(); call.Event.SessionID != "" && call.Event.SessionID != statedir.ProbeSession {
		_ = statedir.NoteFired(call.Host.Name)
	}
	if h.engine != nil {
		_ = h.engine.Close()
	}
	if err := h.telemetry.Close(); err != nil {
		report(err)
	}
}
