// Package server decides events over HTTP.
//
// It checks who calls and whether there is room, and leaves the rest to package
// gate. Whatever stops it from deciding, its answer is a refusal in the form that
// the caller reads.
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
	"strconv"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/internal/gate"
	"github.com/celgate/celgate/internal/server/access"
	"github.com/celgate/celgate/internal/telemetry"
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
	Gate *gate.Running

	Token         string        // that every caller must bear
	MaxConcurrent int           // decisions at once
	Timeout       time.Duration // the gate's, for the external actions of one decision

	Telemetry *telemetry.Telemetry
	Log       *slog.Logger
}

// A Server answers requests with the last policy that loaded.
type Server struct {
	config   Config
	slots    *semaphore.Weighted // one for each decision in progress
	working  *semaphore.Weighted // the memory that they are estimated to need
	uploads  uploads
	inFlight atomic.Int64
}

// New returns a server that is not listening yet.
func New(config Config) (*Server, error) {
	s := &Server{
		config:  config,
		slots:   semaphore.NewWeighted(int64(config.MaxConcurrent)),
		working: semaphore.NewWeighted(maxWorkingBytes),
		uploads: uploads{room: semaphore.NewWeighted(maxUploadBytes)},
	}
	return s, s.instrument()
}

// Serve answers requests on l, and reloads the policy when its files change or
// reload receives. When ctx is done, it closes l and finishes the requests in progress.
func (s *Server) Serve(ctx context.Context, l net.Listener, reload <-chan os.Signal) error {
	defer s.config.Gate.Watch(reload, s.config.Log)()

	mux := http.NewServeMux()
	for pattern, handler := range s.routes() {
		mux.HandleFunc(pattern, handler)
	}
	longest := readTimeout + 2*patience + workingPatience + s.config.Timeout + writeTimeout
	conns := &connections{limit: connectionLimit(), open: map[net.Conn]*connection{}}
	web := &http.Server{
		ConnContext:    conns.add,
		ConnState:      conns.track,
		Handler:        mux,
		MaxHeaderBytes: maxHeaderBytes,
		ReadTimeout:    readTimeout,
		WriteTimeout:   longest,
		IdleTimeout:    idleTimeout,
		ErrorLog:       slog.NewLogLogger(s.config.Log.Handler(), slog.LevelWarn),
	}
	failed := make(chan error, 1)
	go func() { failed <- web.Serve(l) }()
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
		if why := access.Authorize(r, s.config.Token); why != nil {
			s.turnAway(w, r, why)
			return
		}
		next(w, r)
	}
}

// A health is the answer to a health check.
type health struct {
	Status   string    `json:"status"`
	Digest   string    `json:"digest,omitzero"`
	LoadedAt time.Time `json:"loaded_at,omitzero"`
	Error    string    `json:"error,omitzero"`
}

// health is 200 even after a failed reload: every replica has the same broken
// file, and taking them all out of service would help nobody. A load balancer
// needs no token for it, and is told nothing about the policy.
func (s *Server) health(w http.ResponseWriter, r *http.Request) {
	if why := access.RefusePages(r); why != nil {
		s.turnAway(w, r, why)
		return
	}
	status := s.config.Gate.Status()
	h := health{Status: "ok", Digest: status.Digest, LoadedAt: status.Since}
	if status.Failure != nil {
		h.Status, h.Error = "stale", status.Failure.Error()
	}
	if access.Authorize(r, s.config.Token) != nil {
		h = health{Status: h.Status}
	}
	sendJSON(w, http.StatusOK, h)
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
		sendJSON(w, http.StatusInternalServerError, gate.NewRefusal(gate.Internal, "internal error: %w", err).Result())
		return
	}
	send(w, status, append(body, '\n'))
}

func send(w http.ResponseWriter, status int, body []byte) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Length", strconv.Itoa(len(body))) // a flushed answer is then complete
	w.WriteHeader(status)
	_, _ = w.Write(body) // it fails only if the caller has gone
}
