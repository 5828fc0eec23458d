package cli

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/celgate/celgate/eval"
	"github.com/celgate/celgate/internal/encoding/eventjson"
	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/internal/gate"
	"github.com/celgate/celgate/internal/text/term"
)

func evalCommand() *cobra.Command {
	var flags policyFlags
	var store storeFlag
	cmd := &cobra.Command{
		Use:   "eval",
		Short: "Decide events: one JSON line in, one JSON line out",
		Long: `Read events from standard input, one JSON object a line, and print one result a line.

A line that is not an event gives a deny with the error, and later lines are still
judged. Blank lines are skipped. Marks last from line to line.

Exit 0 whatever the decisions are.`,
		Example: `  echo '{"event":"pre_tool_use","tool":"Bash","payload":{"input":{"command":"git push -f"}}}' |
    celgate eval --policy guard.yaml`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			config := flags.gateConfig()
			if config.Store, err = store.named(); err != nil {
				return err
			}
			config.EngineOptions = append(config.EngineOptions, eval.WithBackgroundFailures(func(f eval.Failure) {
				fmt.Fprintln(cmd.ErrOrStderr(), term.Safe(fmt.Sprintf("celgate: background hook %q failed: %s", f.Hook, f.Error)))
			}))
			g, err := gate.Start(config, config.Project)
			if err != nil {
				return err
			}
			printWarnings(cmd.ErrOrStderr(), g.Warnings())

			ctx, stop := interruptible(cmd.Context())
			defer stop()
			done := make(chan error, 1)
			go func() { done <- evalLines(ctx, g, cmd.InOrStdin(), cmd.OutOrStdout()) }()
			select {
			case err = <-done:
			case <-ctx.Done():
				stop()
				err = errors.New("interrupted")
			}
			return errors.Join(err, g.Close())
		},
	}
	flags.register(cmd)
	flags.registerLog(cmd)
	store.register(cmd, inProcess)
	return cmd
}

func evalLines(ctx context.Context, g *gate.Running, in io.Reader, out io.Writer) error {
	w := bufio.NewWriter(out)
	// Answering before every read lets a caller hold a conversation over pipes.
	for line, err := range eventjson.Lines(flushBeforeRead{in, w}) {
		if err != nil {
			return errors.Join(fmt.Errorf("read events: %w", err), w.Flush())
		}
		if len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		var result eval.Result
		g.Decide(ctx, line, func(r eval.Result, _ *gate.Refusal) { result = r }) // a refusal is a deny that says why
		answer, err := jsonval.Marshal(result)
		if err != nil {
			return errors.Join(err, w.Flush())
		}
		if _, err := w.Write(append(answer, '\n')); err != nil {
			return err
		}
	}
	return w.Flush()
}

type flushBeforeRead struct {
	io.Reader
	pending *bufio.Writer
}

func (r flushBeforeRead) Read(p []byte) (int, error) {
	if err := r.pending.Flush(); err != nil {
		return 0, err
	}
	return r.Reader.Read(p)
}
