package mcpproxy

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/celgate/celgate/internal/mcpproxy/wire"
)

// closeTimeout is how long a client that has stopped reading may keep the proxy from ending.
const closeTimeout = 5 * time.Second

var errEnding = errors.New("the proxy is shutting down")

// A stdioClient gets every message on one stream.
type stdioClient struct {
	output *wire.Writer
	gone   context.CancelFunc
}

func (c stdioClient) send(m *wire.Message) {
	if c.output.Write(m) != nil {
		c.gone()
	}
}

func (stdioClient) end() {}

// ServeStdio serves one client until its input or ctx ends, or the server does, which is an error.
func (p *Proxy) ServeStdio(ctx context.Context, input io.Reader, output io.Writer) error {
	ctx, gone := context.WithCancel(ctx)
	defer gone()
	client := stdioClient{wire.NewWriter(output), gone}
	s, err := p.openSession(rand.Text(), false, client)
	if err != nil {
		return err
	}
	pump := wire.Pump{
		Reader:         wire.NewReader(input),
		MayBeOvertaken: func(*wire.Message) bool { return true },
		Handle: func(m *wire.Message) {
			if m.IsRequest() {
				s.request(context.Background(), m, client)
			} else if err := s.tell(s.alive, m); err != nil {
				p.Log.Warn("a message did not reach the server", "method", m.Method, "error", err)
			}
		},
		Refuse: func(fault *wire.Fault) {
			if response := s.refuseMessage(s.alive, fault); response != nil {
				client.send(response)
			}
		},
	}
	select {
	case <-s.alive.Done():
		err = context.Cause(s.alive)
	case <-ctx.Done():
	case readErr := <-pump.Start():
		if !errors.Is(readErr, io.EOF) {
			err = fmt.Errorf("reading from the client: %w", readErr)
		}
		draining, cancel := context.WithTimeout(ctx, drainTimeout)
		defer cancel()
		s.drain(draining)
	}
	closed := make(chan struct{})
	go func() {
		defer close(closed)
		s.close(errEnding)
	}()
	select {
	case <-closed:
	case <-time.After(closeTimeout): // the server's process ends with this one
	}
	return err
}
