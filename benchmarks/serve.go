package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/go-json-experiment/json"
)

const connections = 16

// A service is a server in a process of its own, with a client for each connection.
type service struct {
	cmd     *exec.Cmd
	clients []decider
	sent    atomic.Int64
	lost    atomic.Int64
}

func (r *run) serveTable(ctx context.Context) error {
	binary, err := r.buildPrograms(ctx)
	if err != nil {
		return err
	}
	calls := everydayCalls()
	var requests [][]byte
	for _, event := range eventsOf(calls, r.site) {
		body, err := json.Marshal(event)
		if err != nil {
			return err
		}
		requests = append(requests, fmt.Appendf(nil, "POST /v1/eval HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n%s", len(body), body))
	}
	bare, err := r.start(ctx, requests, filepath.Join(r.site.scratch, "decode"))
	if err != nil {
		return err
	}
	gate, err := r.start(ctx, requests, binary, "serve", "--listen", "127.0.0.1:0", "--policy", "builtin/recommended")
	if err != nil {
		return err
	}

	var bareRates, gateRates []float64
	for range rounds {
		bareRates = append(bareRates, throughput(len(calls), r.budget, bare.clients...))
		gateRates = append(gateRates, throughput(len(calls), r.budget, gate.clients...))
	}
	floor, rate := quantile(bareRates, 0.5), quantile(gateRates, 0.5)
	reloading, err := gate.whileReloading(func() float64 { return throughput(len(calls), r.budget, gate.clients...) })
	if err != nil || bare.lost.Load() > 0 {
		return errors.Join(fmt.Errorf("a server failed: %d requests lost", bare.lost.Load()), err)
	}
	r.table(fmt.Sprintf("Everyday commands over loopback, on %d connections", connections), "Server", "Requests a second")
	r.row("a handler that only decodes the JSON", fmt.Sprintf("%.0f", floor))
	r.row("`celgate serve` with `builtin/recommended`", fmt.Sprintf("%.0f", rate))
	r.row("the same, told to reload ten times a second", fmt.Sprintf("%.0f", reloading))
	r.atLeast("`celgate serve`: request rate against the bare handler", 100*rate/floor, 70, "%")
	r.atMost(fmt.Sprintf("`celgate serve`: requests lost of %d, reloads included", gate.sent.Load()), float64(gate.lost.Load()), 0, "")
	return nil
}

// start runs a server, which logs its address, until ctx is done.
func (r *run) start(ctx context.Context, requests [][]byte, argv ...string) (*service, error) {
	s := &service{cmd: exec.CommandContext(ctx, argv[0], argv[1:]...)}
	s.cmd.Dir, s.cmd.Env = r.site.project, []string{"HOME=" + r.site.home}
	pipe, err := s.cmd.StderrPipe()
	if err == nil {
		err = s.cmd.Start()
	}
	if err != nil {
		return nil, err
	}
	log, address := bufio.NewScanner(pipe), ""
	for address == "" && log.Scan() {
		_, address, _ = strings.Cut(log.Text(), "address=")
	}
	go func() {
		_, _ = io.Copy(io.Discard, pipe)
		_ = s.cmd.Wait() // it is killed
	}()
	for range connections {
		conn, err := net.Dial("tcp", address)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", argv[0], err)
		}
		context.AfterFunc(ctx, func() { _ = conn.Close() })
		s.clients = append(s.clients, s.client(conn, requests))
	}
	return s, nil
}

// client writes prepared requests, so that it takes little of the cores that it shares with the server.
func (s *service) client(conn net.Conn, requests [][]byte) decider {
	in := bufio.NewReader(conn)
	exchange := func(request []byte) bool {
		if _, err := conn.Write(request); err != nil {
			return false
		}
		response, err := http.ReadResponse(in, nil)
		if err != nil {
			return false
		}
		body, err := io.ReadAll(response.Body)
		return errors.Join(err, response.Body.Close()) == nil && string(body) == `{"decision":"continue"}`+"\n"
	}
	return func(i int) (bool, error) {
		if s.sent.Add(1); !exchange(requests[i]) {
			s.lost.Add(1)
		}
		return false, nil
	}
}

func (s *service) whileReloading(measure func() float64) (float64, error) {
	result := make(chan float64, 1)
	go func() { result <- measure() }()
	for {
		if err := s.cmd.Process.Signal(syscall.SIGHUP); err != nil {
			return 0, err
		}
		select {
		case rate := <-result:
			return rate, nil
		case <-time.After(100 * time.Millisecond):
		}
	}
}
