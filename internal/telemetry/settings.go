package telemetry

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"
)

// defaultTimeout is OTLP's limit on one export, retries included.
const defaultTimeout = 10 * time.Second

// A signal is a kind of telemetry, as the OTEL_* variables spell it.
type signal string

const (
	traces  signal = "TRACES"
	metrics signal = "METRICS"
)

// A destination is where and how one signal is sent.
type destination struct {
	url     string
	headers map[string]string
	tls     *tls.Config
	gzip    bool
	timeout time.Duration // zero is no limit
}

// An environment reads the OTEL_* variables. As OpenTelemetry specifies, a value
// that is not supported is reported and then treated as if it were not set.
type environment struct {
	report func(error)
	warned []string // so that a variable which both signals read is reported once
}

func (e *environment) warn(format string, args ...any) {
	if err := fmt.Errorf(format, args...); !slices.Contains(e.warned, err.Error()) {
		e.warned = append(e.warned, err.Error())
		e.report(err)
	}
}

// requests reports whether the environment asks for the signal over OTLP.
func (e *environment) requests(s signal) bool {
	if strings.EqualFold(getenv("OTEL_SDK_DISABLED"), "true") {
		return false
	}
	variable := "OTEL_" + string(s) + "_EXPORTER"
	exporters := strings.Fields(strings.ReplaceAll(strings.ToLower(getenv(variable)), ",", " "))
	if len(exporters) == 0 {
		return s.setting("ENDPOINT") != ""
	}
	// Whoever chose another exporter did not ask for OTLP, so it is not used in that one's place.
	for _, exporter := range exporters {
		if exporter != "otlp" && exporter != "none" {
			e.warn("%s: the exporter %q is not supported and is left out; celgate has otlp and none", variable, exporter)
		}
	}
	return slices.Contains(exporters, "otlp")
}

// destination returns an error if the signal cannot be sent as the environment asks.
func (e *environment) destination(s signal) (destination, error) {
	// gRPC is served on another port, so there is nothing to fall back to.
	if strings.EqualFold(s.setting("PROTOCOL"), "grpc") {
		return destination{}, fmt.Errorf("OTLP over gRPC is not supported: set %s=http/protobuf and use the collector's HTTP port", s.variable("PROTOCOL"))
	}
	e.choice(s, "PROTOCOL", "http/protobuf")
	endpoint, endpointErr := s.endpoint()
	headers, headersErr := parseHeaders(s.setting("HEADERS"))
	config, tlsErr := s.tlsConfig()
	return destination{
		url: endpoint, headers: headers, tls: config,
		gzip: e.choice(s, "COMPRESSION", "none", "gzip") == "gzip", timeout: e.timeout(s),
	}, errors.Join(endpointErr, headersErr, tlsErr)
}

// choice returns a setting that is one of the supported words, of which the first is the default.
func (e *environment) choice(s signal, name string, supported ...string) string {
	value := cmp.Or(s.setting(name), supported[0])
	if word := strings.ToLower(value); slices.Contains(supported, word) {
		return word
	}
	others := ""
	if len(supported) > 1 {
		others = "; you can also choose " + strings.Join(supported[1:], " or ")
	}
	e.warn("%s=%s is not supported, so %s is used%s", s.variable(name), value, supported[0], others)
	return supported[0]
}

func (e *environment) timeout(s signal) time.Duration {
	value := s.setting("TIMEOUT")
	if value == "" {
		return defaultTimeout
	}
	ms, err := strconv.ParseUint(value, 10, 32)
	if err != nil {
		e.warn("%s=%s is not a number of milliseconds, so %d is used", s.variable("TIMEOUT"), value, defaultTimeout.Milliseconds())
		return defaultTimeout
	}
	return time.Duration(ms) * time.Millisecond
}

// variable returns the name of the signal's own OTLP variable if that is set, or else of the shared one.
func (s signal) variable(name string) string {
	if own := "OTEL_EXPORTER_OTLP_" + string(s) + "_" + name; getenv(own) != "" {
		return own
	}
	return "OTEL_EXPORTER_OTLP_" + name
}

func (s signal) setting(name string) string { return getenv(s.variable(name)) }

// endpoint returns the URL to post the signal to.
func (s signal) endpoint() (string, error) {
	u, err := url.Parse(cmp.Or(s.setting("ENDPOINT"), "http://localhost:4318"))
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return "", errors.New("the OTLP endpoint is not an http:// or https:// URL")
	}
	if s.variable("ENDPOINT") == "OTEL_EXPORTER_OTLP_ENDPOINT" {
		u = u.JoinPath("v1", strings.ToLower(string(s)))
	}
	u.Path = cmp.Or(u.Path, "/")
	return u.String(), nil
}

// parseHeaders reads name=value pairs, separated by commas and percent-encoded.
// Its error quotes none of them, since they hold credentials.
func parseHeaders(list string) (map[string]string, error) {
	headers := map[string]string{}
	for pair := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' }) {
		name, encoded, found := strings.Cut(pair, "=")
		value, err := url.PathUnescape(encoded)
		if !found || err != nil {
			return nil, errors.New("the OTLP headers are not of the form name=value,name=value")
		}
		headers[strings.TrimSpace(name)] = strings.TrimSpace(value)
	}
	return headers, nil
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

func getenv(name string) string { return strings.TrimSpace(os.Getenv(name)) }
