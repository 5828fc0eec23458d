package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/celgate/celgate/actions/mcp"
	"github.com/celgate/celgate/compile"
	"github.com/celgate/celgate/internal/author/explain"
	"github.com/celgate/celgate/internal/author/inspect"
	"github.com/celgate/celgate/internal/compiled"
	"github.com/celgate/celgate/internal/encoding/eventjson"
	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/internal/text/term"
	"github.com/celgate/celgate/policy"
)

type explainFlags struct {
	policyFlags
	json, all, live, powerShell bool
	store                       storeFlag
	session                     string
}

func explainCommand() *cobra.Command {
	var f explainFlags
	cmd := &cobra.Command{
		Use:   "explain [COMMAND]",
		Short: "Show what a policy makes of a command, and why",
		Long: `Show the decision on a shell command, the facts found in it, and which clauses of
each hook held. The command is never run. Without one, read an event as JSON
from standard input. Marks are read, and never stored.`,
		Example: `  celgate explain 'git -C lib reset --hard'
  celgate explain --powershell 'gci -r | ri -fo'
  celgate explain --policy guard.yaml --json < event.json`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 1 {
				return errors.New("put the command in quotes, as one argument")
			}
			return nil
		},
		RunE: f.explain,
	}
	f.register(cmd)
	f.store.register(cmd, inStateDir)
	cmd.Flags().StringVar(&f.session, "session", "", "read the marks of the session with this `id`")
	cmd.Flags().BoolVar(&f.json, "json", false, "print the explanation as JSON")
	cmd.Flags().BoolVar(&f.powerShell, "powershell", false, "read the command as PowerShell")
	cmd.Flags().BoolVar(&f.all, "all", false, "also show the built-in hooks that did not match")
	cmd.Flags().BoolVar(&f.live, "run-external", false, "really run the external hooks that match")
	return cmd
}

func (f *explainFlags) explain(cmd *cobra.Command, args []string) error {
	if f.powerShell && (len(args) == 0 || args[0] == "-") {
		return errors.New("--powershell needs a command: an event names its own tool")
	}
	event, err := explainedEvent(args, cmd.InOrStdin())
	if err != nil {
		return err
	}
	if f.powerShell {
		event.Tool = "PowerShell"
	}
	p := f.load()
	set, err := compile.Policy(p)
	if err != nil {
		return err
	}
	printWarnings(cmd.ErrOrStderr(), set.Warnings())
	store, err := f.store.orUsers()
	if err != nil {
		return err
	}
	if event.SessionID = cmp.Or(f.session, event.SessionID); len(args) == 1 && args[0] != "-" {
		event.SessionID = inspect.SessionFor(compiled.Open(set), event.SessionID)
	}
	in, err := inspect.New(set)
	if err != nil {
		return err
	}
	client, err := mcp.New(p)
	if err != nil {
		return err
	}
	ctx, stop := interruptible(cmd.Context())
	defer stop()
	report, err := explain.Event(ctx, in, event, inspect.Externals{Live: f.live, MCP: client, Store: explain.ReadOnly(store)})
	if err = errors.Join(err, client.Close()); err != nil {
		return err
	}
	out := cmd.OutOrStdout()
	if f.json {
		return printJSON(out, report)
	}
	explain.Printer{Out: out, Style: term.NewStyle(out), All: f.all}.Print(report)
	return nil
}

func explainedEvent(args []string, stdin io.Reader) (event policy.Event, err error) {
	if len(args) == 1 && args[0] != "-" {
		event = inspect.ShellEvent(args[0])
	} else if event, err = readEvent(stdin); err != nil {
		return event, fmt.Errorf("bad event on standard input: %w\n\thint: to explain a command, give it as an argument", err)
	}
	// Where either is unknown, the paths that depend on it are marked unknown.
	home, _ := os.UserHomeDir()
	event.Project, event.Home = cmp.Or(event.Project, workingDir()), cmp.Or(event.Home, home)
	return event, nil
}

func readEvent(r io.Reader) (policy.Event, error) {
	if file, ok := r.(*os.File); ok && term.IsTerminal(file) {
		return policy.Event{}, errors.New("it is a terminal")
	}
	data, err := io.ReadAll(io.LimitReader(eventjson.Text(r), jsonval.MaxBytes+1))
	if err != nil {
		return policy.Event{}, err
	}
	return eventjson.Event(data)
}

// printJSON writes a value indented, for a person or a program.
func printJSON[T any](w io.Writer, value T) error {
	data, err := jsonval.Marshal(value)
	if err != nil {
		return err
	}
	return jsonval.NewEncoder(w).WriteValue(data)
}
