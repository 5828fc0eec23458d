package telemetry

import (
	"bytes"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http"
	"strconv"
	"time"

	"github.com/cenkalti/backoff/v7"
)

// A retryPolicy says how long a process keeps trying to hand over one batch.
type retryPolicy struct {
	window      time.Duration // no attempt starts later than this after the first
	unreachable bool          // whether to try again when no connection can be made
}

// httpClient returns a client that retries as the OTLP specification says.
func (d destination) httpClient(policy retryPolicy) *http.Client {
	if d.timeout > 0 {
		policy.window = min(policy.window, d.timeout)
	}
	transport := &http.Transport{Proxy: http.ProxyFromEnvironment, TLSClientConfig: d.tls, ForceAttemptHTTP2: true, IdleConnTimeout: 90 * time.Second}
	return &http.Client{Timeout: d.timeout, Transport: &retryTransport{next: transport, policy: policy}}
}

// A retryTransport sends a request again while the collector's trouble may pass.
// When it gives up, it returns the last answer or error.
type retryTransport struct {
	next   http.RoundTripper
	policy retryPolicy
}

func (t *retryTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	body, err := io.ReadAll(request.Body)
	if err = errors.Join(err, request.Body.Close()); err != nil {
		return nil, err
	}
	ctx, start := request.Context(), time.Now()
	delays := backoff.ExponentialBackOff{InitialInterval: 50 * time.Millisecond, Multiplier: 2, RandomizationFactor: 0.3, MaxInterval: 5 * time.Second}
	delays.Reset()
	for {
		attempt := request.Clone(ctx)
		attempt.Body = io.NopCloser(bytes.NewReader(body))
		response, err := t.next.RoundTrip(attempt)
		if ctx.Err() != nil || !t.mayPass(response, err) {
			return response, err
		}
		delay := max(delays.NextBackOff(), retryAfter(response))
		if delay >= t.policy.window-time.Since(start) {
			return response, err
		}
		if response != nil {
			_, _ = readAnswer(response) // frees the connection for the next attempt
		}
		select {
		case <-time.After(delay):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// CloseIdleConnections is called by [http.Client.CloseIdleConnections].
func (t *retryTransport) CloseIdleConnections() {
	if transport, ok := t.next.(*http.Transport); ok {
		transport.CloseIdleConnections()
	}
}

// mayPass reports whether the same request could fare better later.
func (t *retryTransport) mayPass(response *http.Response, err error) bool {
	if err == nil {
		switch response.StatusCode {
		case http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
			return true
		}
		return false
	}
	if op, ok := errors.AsType[*net.OpError](err); ok && (op.Op == "dial" || op.Op == "proxyconnect") {
		return t.policy.unreachable
	}
	_, badCertificate := errors.AsType[*tls.CertificateVerificationError](err)
	_, notTLS := errors.AsType[tls.RecordHeaderError](err)
	return !badCertificate && !notTLS
}

// retryAfter returns how long an answer asks the sender to wait, or zero.
func retryAfter(response *http.Response) time.Duration {
	if response == nil {
		return 0
	}
	value := response.Header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(value, 10, 32); err == nil || errors.Is(err, strconv.ErrRange) {
		return time.Duration(seconds) * time.Second
	}
	if date, err := http.ParseTime(value); err == nil {
		return time.Until(date)
	}
	return 0
}

// readAnswer returns the start of an answer's body, and closes the body.
func readAnswer(response *http.Response) ([]byte, error) {
	body, err := io.ReadAll(io.LimitReader(response.Body, 64<<10))
	return body, errors.Join(err, response.Body.Close())
}
