package telemetry

import (
	"errors"
	"io"
	"net"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// A scriptedTransport gives its answers in turn, and then repeats the last.
// An answer is "refused", "dropped", or a status with an optional Retry-After.
type scriptedTransport struct {
	t        *testing.T
	answers  []string
	attempts int
}

func (s *scriptedTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	if body, _ := io.ReadAll(request.Body); string(body) != "batch" {
		s.t.Errorf("attempt %d sent %q", s.attempts, body)
	}
	status, after, _ := strings.Cut(s.answers[min(s.attempts, len(s.answers)-1)], " ")
	s.attempts++
	switch status {
	case "refused":
		return nil, &net.OpError{Op: "dial", Err: errors.New("refused")}
	case "dropped":
		return nil, io.EOF
	}
	code, err := strconv.Atoi(status)
	return &http.Response{StatusCode: code, Header: http.Header{"Retry-After": {after}}, Body: http.NoBody}, err
}

// The clock is synctest's, which starts at midnight on 1 January 2000 and moves only while the transport waits.
func TestRetries(t *testing.T) {
	hook, server := retryPolicy{window: hookFlush}, retryPolicy{window: serverRetryWindow, unreachable: true}
	for _, tt := range []struct {
		policy       retryPolicy
		answers      []string
		fewest, most int // attempts
		waits        time.Duration
	}{
		{server, []string{"429", "502", "503", "504", "200"}, 5, 5, 500 * time.Millisecond},
		{server, []string{"refused", "dropped", "200"}, 3, 3, 100 * time.Millisecond},
		{server, []string{"429 7", "200"}, 2, 2, 7 * time.Second},
		{server, []string{"503 Sat, 01 Jan 2000 00:00:09 GMT", "200"}, 2, 2, 9 * time.Second},
		{server, []string{"503 soon", "200"}, 2, 2, time.Millisecond},
		{server, []string{"503 0"}, 10, 16, 20 * time.Second},
		{server, []string{"429 99999999999999999999"}, 1, 1, 0},
		{server, []string{"400"}, 1, 1, 0},
		{server, []string{"500"}, 1, 1, 0},
		{hook, []string{"503", "200"}, 2, 2, time.Millisecond},
		{hook, []string{"503"}, 3, 4, 100 * time.Millisecond},
		{hook, []string{"429 1"}, 1, 1, 0},
		{hook, []string{"refused"}, 1, 1, 0},
	} {
		synctest.Test(t, func(t *testing.T) {
			script, start := &scriptedTransport{t: t, answers: tt.answers}, time.Now()
			client := http.Client{Transport: &retryTransport{next: script, policy: tt.policy}}
			if response, err := client.Post("http://collector.test", protobufType, strings.NewReader("batch")); err == nil {
				_ = response.Body.Close()
			}
			waited := time.Since(start)
			if script.attempts < tt.fewest || script.attempts > tt.most || waited < tt.waits || waited > tt.policy.window || tt.most == 1 && waited > 0 {
				t.Errorf("%q within %v: %d attempts in %v", tt.answers, tt.policy.window, script.attempts, waited)
			}
		})
	}
}
