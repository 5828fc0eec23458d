package actions

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"

	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/internal/external/httpheader"
	"github.com/celgate/celgate/internal/external/proc"
	"github.com/celgate/celgate/policy"
)

// An endpoint receives each event in a POST.
type endpoint struct {
	policy.HTTP
	protocol protocol

	// A transport without a client follows no redirect.
	transport *http.Transport
}

func newEndpoint(spec *policy.HTTP, p protocol) (*endpoint, error) {
	if u, err := url.Parse(spec.URL); err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return nil, errors.New("the URL must start with http:// or https:// and name a host")
	}
	return &endpoint{*spec, p, &http.Transport{Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true, MaxIdleConnsPerHost: 16}}, nil
}

func (e *endpoint) call(ctx context.Context, event *policy.Event, args map[string]any) (Answer, error) {
	body, err := jsonval.Marshal(requestWithFacts(e.protocol, event, args))
	if err != nil {
		return Answer{}, err
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, e.URL, bytes.NewReader(body))
	if err != nil {
		return Answer{}, err
	}
	req.Header.Set("Content-Type", "application/json")
	if password, ok := req.URL.User.Password(); ok {
		req.SetBasicAuth(req.URL.User.Username(), password)
	}
	for key, value := range traceContext(ctx) {
		req.Header.Set(key, value)
	}
	if err := httpheader.Set(req.Header, e.Headers, e.HeaderEnv); err != nil {
		return Answer{}, err
	}
	resp, err := e.transport.RoundTrip(req)
	if err != nil {
		return Answer{}, err
	}
	defer resp.Body.Close() //nolint:errcheck // it has been read, or is not wanted
	if resp.StatusCode/100 != 2 {
		return Answer{}, fmt.Errorf("HTTP status %d %s", resp.StatusCode, http.StatusText(resp.StatusCode))
	}
	if body, err = io.ReadAll(io.LimitReader(resp.Body, proc.MaxAnswer+1)); err != nil {
		return Answer{}, err
	}
	if len(body) > proc.MaxAnswer {
		return Answer{}, proc.ErrTooLarge
	}
	return strictAnswer(e.protocol, event.Name, body)
}

func (e *endpoint) close() { e.transport.CloseIdleConnections() }
