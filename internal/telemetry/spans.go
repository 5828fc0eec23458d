package telemetry

import (
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"

	tracepb "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/protobuf/proto"
)

// A spanClient posts spans to an OTLP/HTTP endpoint, once: a batch that the
// collector does not take is dropped.
type spanClient struct {
	http     *http.Client
	endpoint string
	header   http.Header
}

func newSpanClient() (*spanClient, error) {
	endpoint, endpointErr := traces.endpoint()
	header, headerErr := parseHeaders(traces.setting("HEADERS"))
	config, tlsErr := traces.tlsConfig()
	if err := errors.Join(endpointErr, headerErr, tlsErr); err != nil {
		return nil, err
	}
	header.Set("Content-Type", "application/x-protobuf")
	client := &http.Client{
		Timeout:   10 * time.Second,
		Transport: &http.Transport{Proxy: http.ProxyFromEnvironment, TLSClientConfig: config, ForceAttemptHTTP2: true},
	}
	if ms, err := strconv.Atoi(traces.setting("TIMEOUT")); err == nil && ms > 0 {
		client.Timeout = time.Duration(ms) * time.Millisecond
	}
	return &spanClient{http: client, endpoint: endpoint, header: header}, nil
}

// parseHeaders reads name=value pairs, separated by commas and percent-encoded.
// Its error quotes none of them, since they hold credentials.
func parseHeaders(list string) (http.Header, error) {
	header := http.Header{}
	for pair := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' }) {
		name, encoded, found := strings.Cut(pair, "=")
		value, err := url.PathUnescape(encoded)
		if !found || err != nil {
			return nil, errors.New("the OTLP headers are not of the form name=value,name=value")
		}
		header.Set(strings.TrimSpace(name), strings.TrimSpace(value))
	}
	return header, nil
}

func (s signal) tlsConfig() (*tls.Config, error) {
	config := &tls.Config{MinVersion: tls.VersionTLS12}
	if name := s.setting("CERTIFICATE"); name != "" {
		pem, err := os.ReadFile(name)
		if err != nil {
			return nil, err
		}
		config.RootCAs = x509.NewCertPool()
		if !config.RootCAs.AppendCertsFromPEM(pem) {
			return nil, fmt.Errorf("%s holds no PEM certificate", name)
		}
	}
	if name := s.setting("CLIENT_CERTIFICATE"); name != "" {
		pair, err := tls.LoadX509KeyPair(name, s.setting("CLIENT_KEY"))
		if err != nil {
			return nil, err
		}
		config.Certificates = []tls.Certificate{pair}
	}
	return config, nil
}

func (c *spanClient) Start(context.Context) error { return nil }

func (c *spanClient) Stop(context.Context) error {
	c.http.CloseIdleConnections()
	return nil
}

func (c *spanClient) UploadTraces(ctx context.Context, spans []*tracepb.ResourceSpans) error {
	// TracesData is encoded like ExportTraceServiceRequest, whose package imports gRPC.
	body, err := proto.Marshal(&tracepb.TracesData{ResourceSpans: spans})
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.endpoint, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header = c.header.Clone()
	response, err := c.http.Do(request)
	if err != nil {
		return err
	}
	_, err = io.Copy(io.Discard, io.LimitReader(response.Body, 64<<10)) // so that the connection is used again
	if response.StatusCode/100 != 2 {
		err = fmt.Errorf("the collector answered %d", response.StatusCode)
	}
	return errors.Join(err, response.Body.Close())
}
