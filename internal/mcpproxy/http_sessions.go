package mcpproxy

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"
)

const (
	// The most sessions at once. Each has a process of its own, unless the server is remote.
	maxProcessSessions = 64
	maxRemoteSessions  = 4096

	// sessionLifetime is how long a session lasts with no request open.
	sessionLifetime = time.Hour
)

// httpSessions are the sessions of the clients that speak HTTP.
type httpSessions struct {
	proxy    *Proxy
	sharedID string // the same for policies if the shared server has to be started again
	closing  sync.WaitGroup

	mu     sync.Mutex
	byKey  map[string]*httpSession // the shared one is under ""
	closed bool
}

func newHTTPSessions(p *Proxy) *httpSessions {
	return &httpSessions{proxy: p, sharedID: rand.Text(), byKey: map[string]*httpSession{}}
}

// acquire returns a client's own session, which the caller must release, or nil.
func (all *httpSessions) acquire(key string) *httpSession {
	all.mu.Lock()
	defer all.mu.Unlock()
	if key == "" {
		return nil
	}
	return all.use(key)
}

func (all *httpSessions) use(key string) *httpSession {
	s := all.byKey[key]
	if s == nil || s.alive.Err() != nil {
		return nil
	}
	s.users++
	s.expiry.Stop()
	return s
}

func (all *httpSessions) release(s *httpSession) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if s.users--; s.users == 0 && !s.shared && s.alive.Err() == nil {
		s.idleSince = time.Now()
		s.expiry.Reset(sessionLifetime)
	}
}

func (all *httpSessions) acquireShared() (*httpSession, error) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if s := all.use(""); s != nil {
		return s, nil
	}
	return all.open("", all.sharedID)
}

// acquireNew starts a session. Its key lets whoever has it act as the client, so logs get another id.
func (all *httpSessions) acquireNew() (*httpSession, error) {
	all.mu.Lock()
	defer all.mu.Unlock()
	limit := maxProcessSessions
	if all.proxy.IsRemote {
		limit = maxRemoteSessions
	}
	if len(all.byKey) >= limit && !all.endIdlest() {
		return nil, fmt.Errorf("%d sessions are in use already", limit)
	}
	return all.open(rand.Text(), rand.Text())
}

func (all *httpSessions) endIdlest() (found bool) {
	var idlest *httpSession
	for _, s := range all.byKey {
		if s.users == 0 && !s.shared && (idlest == nil || s.idleSince.Before(idlest.idleSince)) {
			idlest = s
		}
	}
	if idlest != nil {
		delete(all.byKey, idlest.key)
		idlest.stop(errors.New("the session has made room for another"))
	}
	return idlest != nil
}

func (all *httpSessions) open(key, id string) (*httpSession, error) {
	if all.closed {
		return nil, errEnding
	}
	s, err := newHTTPSession(all.proxy, key, id)
	if err != nil {
		return nil, err
	}
	s.expiry = time.AfterFunc(sessionLifetime, func() { s.stop(errors.New("the session has expired")) })
	all.byKey[key] = s
	all.closing.Go(func() {
		<-s.alive.Done()
		all.proxy.Log.Info("a session has ended", "session", s.id, "reason", context.Cause(s.alive))
		all.mu.Lock()
		if s.expiry.Stop(); all.byKey[key] == s {
			delete(all.byKey, key)
		}
		all.mu.Unlock()
		s.close(nil)
	})
	return all.use(key), nil
}

// closeAll gives the requests in progress a moment, and then leaves no process behind.
func (all *httpSessions) closeAll() {
	all.mu.Lock()
	all.closed = true
	sessions := slices.Collect(maps.Values(all.byKey))
	all.mu.Unlock()
	draining, cancel := context.WithTimeout(context.Background(), drainTimeout)
	defer cancel()
	for _, s := range sessions {
		s.drain(draining)
		s.stop(errEnding)
	}
	all.closing.Wait()
}
