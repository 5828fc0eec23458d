package server

import (
	"context"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"
)

// connections bounds the open connections without ever making a caller wait for
// one. When there are too many, the one that has kept the server waiting longest is closed.
type connections struct {
	limit int

	mu   sync.Mutex
	open map[net.Conn]*connection
}

// A connection is waiting for its client, unless its request has arrived whole.
type connection struct {
	waitingSince atomic.Int64 // in Unix nanoseconds; 0 while a request is being decided
}

func (c *connection) markWaiting() { c.waitingSince.Store(time.Now().UnixNano()) }
func (c *connection) markBusy()    { c.waitingSince.Store(0) }

type connectionKey struct{}

func connectionOf(r *http.Request) *connection {
	return r.Context().Value(connectionKey{}).(*connection)
}

// add suits [http.Server.ConnContext].
func (all *connections) add(ctx context.Context, conn net.Conn) context.Context {
	c := &connection{}
	c.markWaiting()
	all.mu.Lock()
	defer all.mu.Unlock()
	all.open[conn] = c
	if len(all.open) > all.limit {
		idlest := all.idlest()
		delete(all.open, idlest)
		_ = idlest.Close() // its client may have closed it first
	}
	return context.WithValue(ctx, connectionKey{}, c)
}

// idlest always finds one, since the newest connection is waiting too.
func (all *connections) idlest() (idlest net.Conn) {
	var earliest int64
	for conn, c := range all.open {
		if since := c.waitingSince.Load(); since != 0 && (idlest == nil || since < earliest) {
			idlest, earliest = conn, since
		}
	}
	return idlest
}

// track suits [http.Server.ConnState].
func (all *connections) track(conn net.Conn, state http.ConnState) {
	if state == http.StateClosed {
		all.mu.Lock()
		defer all.mu.Unlock()
		delete(all.open, conn)
	}
}
