package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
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
	file := filepath.Join(r.site.scratch, "served.yaml")
	if err := os.WriteFile(file, policyFile(mixed.rules(100)), 0o600); err != nil {
		return err
	}
	names, services := []string{"a handler that only decodes the JSON", "`celgate serve`, 100 mixed hooks", "`celgate serve`, `builtin/recommended`"}, []*service{bare}
	for _, source := range []string{file, "builtin/recommended"} {
		s, err := r.start(ctx, requests, binary, "serve", "--listen", "127.0.0.1:0", "--policy", source)
		if err != nil {
			return err
		}
		services = append(services, s)
	}

	rates := make([][]float64, len(services))
	inTurns(len(services), 5*r.budget, func(i int, turn time.Duration) {
		rates[i] = append(rates[i], throughput(len(calls), turn, services[i].clients...))
	})
	r.table(fmt.Sprintf("Everyday commands over loopback, on %d connections", connections), "Server", "Requests a second")
	targets := []float64{1: 70, 2: 60} // by service, in percent of the bare handler's rate
	for i, name := range names {
		if r.row(name, fmt.Sprintf("%.0f", quantile(rates[i], 0.5))); i > 0 {
			r.atLeast(name+": request rate against the bare handler", 100*quantile(rates[i], 0.5)/quantile(rates[0], 0.5), targets[i], "%")
		}
	}
	last := services[len(services)-1]
	reloading, err := last.whileReloading(func() float64 { return throughput(len(calls), r.budget, last.clients...) })
	if lost := bare.lost.Load() + services[1].lost.Load(); err != nil || lost > 0 {
		return errors.Join(fmt.Errorf("a server failed: %d requests lost", lost), err)
	}
	r.row("the same, told to reload ten times a second", fmt.Sprintf("%.0f", reloading))
	r.atMost(fmt.Sprintf("`celgate serve`: requests lost of %d, reloads included", last.sent.Load()), float64(last.lost.Load()), 0, "")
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
