// Package server decides events over HTTP.
//
// A server keeps nothing from one request to the next. Whatever stops it from
// deciding, its answer is a refusal in the form that the caller reads.
package server

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/net/netutil"
	"golang.org/x/sync/semaphore"

	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/internal/telemetry"
	"github.com/celgate/celgate/policy"
)

const (
	maxConnections = 4096
	maxHeaderBytes = 32 << 10
	readTimeout    = 15 * time.Second // for a whole request
	writeTimeout   = 15 * time.Second
	idleTimeout    = 2 * time.Minute
)

//go:embed openapi.json
var openAPI string

// A Config is what a [Server] needs. Only Token may be left out.
type Config struct {
	// Load reads the policy, as [policy.Load] does.
	Load func() (*policy.Policy, error)

	// Open starts an engine on what Load returned.
	Open func(*policy.Policy, error) (Opened, error)

	Token         string        // that every caller must bear
	MaxConcurrent int           // decisions at once
	Timeout       time.Duration // for the external actions of one decision

	Telemetry *telemetry.Telemetry
	Log       *slog.Logger
}

// A Server answers requests with the last policy that loaded.
type Server struct {
	config   Config
	project  string // for events that name none; empty is the engine's default
	policies *reloader
	slots    *semaphore.Weighted // one for each decision in progress
	memory   *semaphore.Weighted // the bytes of their large bodies
	instruments
}

// New loads the policy, which must have no faults. The caller must close the server.
func New(config Config) (*Server, error) {
	s := &Server{
		config: config,
		slots:  semaphore.NewWeighted(int64(config.MaxConcurrent)),
		memory: semaphore.NewWeighted(maxLargeBytes),
	}
	// Services start in the root directory, and with that as the project no path is outside it.
	if dir, _ := os.Getwd(); filepath.Dir(dir) == dir {
		s.project = "/no-project"
	}
	var err error
	if s.policies, err = newReloader(config); err != nil {
		return nil, err
	}
	if err := s.instrument(); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// Close waits for background hooks, and leaves no process behind.
func (s *Server) Close() error { return s.policies.close() }

// Serve answers requests on l, and reloads the policy when its files change or
// reload receives. When ctx is done, it closes l and finishes the requests in progress.
func (s *Server) Serve(ctx context.Context, l net.Listener, reload <-chan os.Signal) error {
	ctx, cancel := context.WithCancel(ctx)
	watched := make(chan struct{})
	go func() {
		defer close(watched)
		s.policies.watch(ctx, reload)
	}()
	defer func() { cancel(); <-watched }()

	mux := http.NewServeMux()
	for pattern, handler := range s.routes() {
		mux.HandleFunc(pattern, handler)
	}
	longest := readTimeout + patience + s.config.Timeout + writeTimeout
	web := &http.Server{
		Handler:        mux,
		MaxHeaderBytes: maxHeaderBytes,
		ReadTimeout:    readTimeout,
		WriteTimeout:   longest,
		IdleTimeout:    idleTimeout,
		ErrorLog:       slog.NewLogLogger(s.config.Log.Handler(), slog.LevelWarn),
	}
	failed := make(chan error, 1)
	go func() { failed <- web.Serve(netutil.LimitListener(l, maxConnections)) }()
	var err error
	select {
	case err = <-failed:
	case <-ctx.Done():
	}

	s.config.Log.Info("draining")
	drain, stop := context.WithTimeout(context.WithoutCancel(ctx), longest)
	defer stop()
	if web.Shutdown(drain) != nil {
		err = errors.Join(err, fmt.Errorf("requests were still in progress after %v", longest), web.Close())
	}
	return err
}

func (s *Server) routes() map[string]http.HandlerFunc {
	return map[string]http.HandlerFunc{
		"POST /v1/eval":           s.eval,
		"POST /v1/hook/{host...}": s.hook,
		"GET /healthz":            s.health,
		"GET /metrics":            s.guarded(s.metrics),
		"GET /openapi.json": s.guarded(func(w http.ResponseWriter, _ *http.Request) {
			send(w, http.StatusOK, []byte(openAPI))
		}),
	}
}

func (s *Server) guarded(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if f := s.authorize(r); f != nil {
			s.deny(w, r, f)
			return
		}
		next(w, r)
	}
}

// health is 200 even after a failed reload: every replica has the same broken
// file, and taking them all out of service would help nobody. A load balancer
// needs no token for it, and is told nothing about the policy.
func (s *Server) health(w http.ResponseWriter, r *http.Request) {
	if f := refusePages(r); f != nil {
		s.deny(w, r, f)
		return
	}
	state := s.policies.state()
	if s.authorize(r) != nil {
		state = status{Status: state.Status}
	}
	sendJSON(w, http.StatusOK, state)
}

func (s *Server) metrics(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", telemetry.PrometheusType)
	if err := s.config.Telemetry.WritePrometheus(r.Context(), w); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
	}
}

func sendJSON(w http.ResponseWriter, status int, v any) {
	body, err := jsonval.Marshal(v)
	if err != nil {
		sendJSON(w, http.StatusInternalServerError, internalError(err).result())
		return
	}
	send(w, status, append(body, '\n'))
}

func send(w http.ResponseWriter, status int, body []byte) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(body) // it fails only if the caller has gone
}
