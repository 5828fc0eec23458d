package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/celgate/celgate/eval"
	"github.com/celgate/celgate/internal/encoding/eventjson"
	"github.com/celgate/celgate/internal/gate"
	"github.com/celgate/celgate/internal/telemetry"
)

// runningFlags are the flags of the commands that keep a gate running.
type runningFlags struct {
	policyFlags
	store     storeFlag
	tokenFile string
	timeout   time.Duration
}

func (f *runningFlags) register(cmd *cobra.Command, defaultStore string) {
	f.policyFlags.register(cmd)
	f.registerLog(cmd)
	f.store.register(cmd, defaultStore)
	cmd.Flags().StringVar(&f.tokenFile, "token-file", "", "require the bearer token in this `file`")
	cmd.Flags().DurationVar(&f.timeout, "timeout", defaultTimeout, "the time that one event's external actions may take together; 2s later, an undecided event is refused")
}

// A service is what such a command needs of its process.
type service struct {
	ctx       context.Context // ends when the process is told to end
	reload    chan os.Signal
	token     string
	log       *slog.Logger
	telemetry *telemetry.Telemetry
	close     func()

	// A policy's few megabytes would be collected dozens of times a second. The ballast
	// raises the size at which that starts, and takes no memory since it is never touched.
	ballast []byte
}

// startService catches signals, and so must come before listening, which invites them. The caller must close the service.
func (f *runningFlags) startService(cmd *cobra.Command) (*service, error) {
	if err := f.validate(); err != nil {
		return nil, usageError{err}
	}
	token, err := f.token()
	if err != nil {
		return nil, err
	}
	s := &service{reload: make(chan os.Signal, 1), token: token, log: slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), nil)), ballast: make([]byte, 16<<20)}
	var stop func()
	s.ctx, stop = signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
	signal.Notify(s.reload, syscall.SIGHUP)
	report := func(err error) { s.log.Warn("telemetry failed", "error", err) }
	s.telemetry = telemetry.ForServer(buildVersion(), report)
	s.close = func() {
		if err := s.telemetry.Close(); err != nil {
			report(err)
		}
		signal.Stop(s.reload)
		stop()
	}
	return s, nil
}

func (f *runningFlags) validate() error {
	if f.timeout <= 0 {
		return errors.New("--timeout must be positive")
	}
	for _, source := range f.sources {
		// Read a second time, a pipe is an empty policy.
		if info, err := os.Stat(source); err == nil && !info.IsDir() && !info.Mode().IsRegular() {
			return fmt.Errorf("%s is not a regular file, so it could not be reloaded", source)
		}
	}
	return nil
}

func (f *runningFlags) runningConfig(s *service, store eval.Store, project string) gate.Config {
	config := f.gateConfig()
	config.Project, config.Timeout, config.Telemetry, config.Store = project, f.timeout, s.telemetry, store
	config.EngineOptions = []eval.Option{eval.WithWarmDaemons(), eval.WithBackgroundFailures(func(failure eval.Failure) {
		s.log.Warn("background hook failed", "hook", failure.Hook, "error", failure.Error)
	})}
	// Services start in the root directory, and with that as the project no path is outside it.
	// This is no rule of the gate: hook and eval are started in their project, as in a
	// container that works in /, and are documented to default to that directory.
	if filepath.Dir(project) == project {
		config.Project = "/no-project"
	}
	return config
}

// token returns the token that callers need, or "" if none was configured.
// One that is configured but empty is an error, never an open server.
func (f *runningFlags) token() (string, error) {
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
