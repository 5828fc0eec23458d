package cli

import (
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/celgate/celgate/eval"
	"github.com/celgate/celgate/internal/encoding/eventjson"
	"github.com/celgate/celgate/internal/gate"
	"github.com/celgate/celgate/internal/server"
	"github.com/celgate/celgate/internal/telemetry"
	"github.com/celgate/celgate/policy"
)

type serveFlags struct {
	policyFlags
	store             storeFlag
	listen, tokenFile string
	maxConcurrent     int
	timeout           time.Duration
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
	flags.register(cmd)
	flags.registerLog(cmd)
	flags.store.register(cmd, inProcess)
	cmd.Flags().StringVar(&flags.listen, "listen", "127.0.0.1:7433", "listen on this `address`: HOST:PORT or unix:PATH")
	cmd.Flags().StringVar(&flags.tokenFile, "token-file", "", "require the bearer token in this `file`")
	cmd.Flags().IntVar(&flags.maxConcurrent, "max-concurrent", 256, "the most events to decide at once")
	cmd.Flags().DurationVar(&flags.timeout, "timeout", defaultTimeout, "the time that one event's external actions may take; 2s later, an undecided event is refused")
	return cmd
}

func (f *serveFlags) serve(cmd *cobra.Command) (err error) {
	if err := f.validate(); err != nil {
		return usageError{err}
	}
	token, err := f.token()
	if err != nil {
		return err
	}

	// A policy's few megabytes would be collected dozens of times a second. This ballast
	// raises the size at which that starts, and takes no memory since it is never touched.
	defer runtime.KeepAlive(make([]byte, 16<<20))

	// Listening invites signals, so they are caught first.
	ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	reload := make(chan os.Signal, 1)
	signal.Notify(reload, syscall.SIGHUP)
	defer signal.Stop(reload)

	listener, err := server.Listen(f.listen, token != "")
	if err != nil {
		return err
	}
	log := slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), nil))
	report := func(err error) { log.Warn("telemetry failed", "error", err) }
	tel := telemetry.ForServer(buildVersion(), report)
	defer func() {
		if err := tel.Close(); err != nil {
			report(err)
		}
	}()
	g, err := f.startGate(tel, log)
	if err != nil {
		return errors.Join(err, listener.Close())
	}
	s, err := server.New(server.Config{Gate: g, Token: token, MaxConcurrent: f.maxConcurrent, Timeout: f.timeout, Telemetry: tel, Log: log})
	if err != nil {
		return errors.Join(err, listener.Close(), g.Close())
	}
	log.Info("listening", "address", listener.Addr().String())
	err = s.Serve(ctx, listener, reload)
	return errors.Join(err, g.Close())
}

func (f *serveFlags) validate() error {
	if f.maxConcurrent <= 0 || f.timeout <= 0 {
		return errors.New("--max-concurrent and --timeout must be positive")
	}
	for _, source := range f.sources {
		// Read a second time, a pipe is an empty policy.
		if info, err := os.Stat(source); err == nil && !info.IsDir() && !info.Mode().IsRegular() {
			return fmt.Errorf("%s is not a regular file, so it could not be reloaded", source)
		}
	}
	return nil
}

func (f *serveFlags) startGate(tel *telemetry.Telemetry, log *slog.Logger) (*gate.Running, error) {
	store, err := f.store.named()
	if err != nil {
		return nil, err
	}
	config := f.gateConfig()
	config.Timeout, config.Telemetry, config.Store = f.timeout, tel, store
	config.Machine = &policy.Machine{} // the server's user is not its callers'
	config.EngineOptions = []eval.Option{eval.WithWarmDaemons(), eval.WithBackgroundFailures(func(failure eval.Failure) {
		log.Warn("background hook failed", "hook", failure.Hook, "error", failure.Error)
	})}
	dir := config.Project
	// Services start in the root directory, and with that as the project no path is outside it.
	// This is no rule of the gate: hook and eval are started in their project, as in a
	// container that works in /, and are documented to default to that directory.
	if filepath.Dir(dir) == dir {
		config.Project = "/no-project"
	}
	return gate.Start(config, dir)
}

// token returns the token that callers need, or "" if none was configured.
// One that is configured but empty is an error, never an open server.
func (f *serveFlags) token() (string, error) {
	const variable, shortest = "CELGATE_TOKEN", 16
	source := variable
	token, configured := os.LookupEnv(variable)
	// The processes that hooks start have no need of it.
	if err := os.Unsetenv(variable); err != nil {
		return "", err
	}
	if f.tokenFile != "" {
		file, err := os.Open(f.tokenFile)
		if err != nil {
			return "", err
		}
		data, err := io.ReadAll(io.LimitReader(eventjson.Text(file), 4<<10))
		if err := errors.Join(err, file.Close()); err != nil {
			return "", err
		}
		source, token, configured = f.tokenFile, string(data), true
	}
	token = strings.TrimSpace(token)
	unusable := len(token) < shortest || len(token) > 1024 || strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' })
	if configured && unusable {
		return "", fmt.Errorf("%s: a token is %d to 1024 ASCII characters without spaces\n\thint: make one with 'openssl rand -hex 32'", source, shortest)
	}
	return token, nil
}
