package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/celgate/celgate/internal/gate"
	"github.com/celgate/celgate/internal/server"
	"github.com/celgate/celgate/internal/server/access"
	"github.com/celgate/celgate/policy"
)

type serveFlags struct {
	runningFlags
	listen        string
	maxConcurrent int
}

func serveCommand() *cobra.Command {
	var flags serveFlags
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Decide events over HTTP",
		Long: `Decide events over HTTP, for agents in any language and for HTTP hooks.

  POST /v1/eval         an event in, a result out
  POST /v1/hook/HOST    a host's own hook message in, its answer out
  GET  /healthz, /metrics, /openapi.json

Any address but loopback or a Unix socket needs a token, from --token-file or
CELGATE_TOKEN. The policy is reloaded when it changes and on SIGHUP; if that
fails, the last good one stays. SIGTERM finishes the requests in progress.`,
		Example: `  celgate serve --policy guard.yaml
  celgate serve --listen unix:/run/celgate/celgate.sock
  celgate serve --listen :7433 --token-file token.txt`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return flags.serve(cmd) },
	}
	flags.register(cmd, inProcess)
	cmd.Flags().StringVar(&flags.listen, "listen", "127.0.0.1:7433", "listen on this `address`: HOST:PORT or unix:PATH")
	cmd.Flags().IntVar(&flags.maxConcurrent, "max-concurrent", 256, "the most events to decide at once")
	return cmd
}

func (f *serveFlags) serve(cmd *cobra.Command) error {
	if f.maxConcurrent <= 0 {
		return usageError{errors.New("--max-concurrent must be positive")}
	}
	store, err := f.store.named()
	if err != nil {
		return err
	}
	service, err := f.startService(cmd)
	if err != nil {
		return err
	}
	defer service.close()
	listener, err := access.Listen(f.listen, service.token != "")
	if err != nil {
		return err
	}
	config := f.runningConfig(service, store, workingDir())
	config.Machine = &policy.Machine{} // the server's user is not its callers'
	g, err := gate.Start(config, workingDir())
	if err != nil {
		return errors.Join(err, listener.Close())
	}
	s, err := server.New(server.Config{
		Gate: g, Token: service.token, MaxConcurrent: f.maxConcurrent, Timeout: f.timeout, Telemetry: service.telemetry, Log: service.log,
	})
	if err != nil {
		return errors.Join(err, listener.Close(), g.Close())
	}
	service.log.Info("listening", "address", listener.Addr().String())
	err = s.Serve(service.ctx, listener, service.reload)
	return errors.Join(err, g.Close())
}
