//go:build unix

package server_test

import (
	"fmt"
	"io"
	"net"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/policy"
)

// stall opens a connection, sends the start of a request, and leaves it open.
func (p *process) stall(start string) {
	conn, err := net.Dial("tcp", strings.TrimPrefix(p.url, "http://"))
	must(p.t, err)
	p.t.Cleanup(func() { _ = conn.Close() })
	_, err = io.WriteString(conn, start)
	must(p.t, err)
}

func postOf(size int) string {
	return fmt.Sprintf("POST /v1/eval HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n", size)
}

func TestIdleConnectionsKeepNobodyOut(t *testing.T) {
	for name, start := range map[string]string{
		"silent":          "",
		"half a header":   "POST /v1/eval HTTP/1.1\r\nHo",
		"half a body":     postOf(100) + "{",
		"after a request": "GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n",
	} {
		t.Run(name, func(t *testing.T) {
			far := newSlowHook(t)
			p := serve(t, far.policy, "--timeout", "5m")
			held := far.hold(p)
			for range 4200 {
				p.stall(start)
			}
			p.client.Timeout = 10 * time.Second // well before the server would drop them by itself
			p.wantServed()
			far.open()
			if a := <-held; a.result().Decision != policy.Allow {
				t.Errorf("the request in progress = %+v", a)
			}
		})
	}
}

func TestStalledUploadsKeepNobodyOut(t *testing.T) {
	for _, sent := range []int{200 << 10, jsonval.MaxBytes - 1} {
		p := serve(t, guard)
		for range 4 {
			p.stall(postOf(jsonval.MaxBytes) + strings.Repeat(" ", sent))
		}
		// On a busy machine a try may lose the race, as any may with a server that is full.
		var a answer
		for try := 0; try < 3 && a.status != 200; try++ {
			a = p.post("/v1/eval", shellEvent(strings.Repeat("x", 1<<20)+" --force"))
		}
		if a.result().Hook != "force" {
			t.Errorf("beside uploads that stalled after %d bytes: %+v", sent, a)
		}
	}
}

func TestLargeEventsTakeTurnsWhileSmallOnesPass(t *testing.T) {
	far := newSlowHook(t)
	p := serve(t, far.policy, "--timeout", "5m")
	large := `{"event":"pre_tool_use","tool":"Bash","payload":{"input":{"command":"wait","pad":"` + strings.Repeat("x", 700<<10) + `"}}}` // there is room for two
	var callers sync.WaitGroup
	for range 6 {
		callers.Go(func() {
			if a := p.post("/v1/eval", large); a.result().Decision != policy.Allow {
				t.Errorf("a large event = %+v", a)
			}
		})
	}
	<-far.entered
	<-far.entered
	p.wantServed()
	p.wantMetrics("celgate_requests_active 2")
	far.open()
	callers.Wait()
}
