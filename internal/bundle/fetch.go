package bundle

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"strings"
)

const (
	signatureSuffix = ".sig"
	maxSignature    = 1 << 20
	maxRedirects    = 10
	maxETag         = 1024
)

var errNotModified = errors.New("not modified")

// signed is the exact bytes of an archive, and of the signature beside it.
type signed struct{ archive, signature []byte }

func isURL(source string) bool { return strings.Contains(source, "://") }

// displayName leaves out the parts of a URL that may hold a secret.
func displayName(source string) string {
	if !isURL(source) {
		return source
	}
	u, err := url.Parse(source)
	if err != nil {
		return "the URL"
	}
	return (&url.URL{Scheme: u.Scheme, Host: u.Host, Path: u.Path}).String()
}

// fetch reads a bundle and its signature, and returns the bundle's ETag.
// Given an ETag that still holds, it returns that, with errNotModified.
func fetch(ctx context.Context, source, etag string) (s signed, _ string, err error) {
	if !isURL(source) {
		s, err = readSigned(source)
		return s, "", err
	}
	u, err := url.Parse(source)
	if err != nil {
		return s, "", fmt.Errorf("the URL is not valid: %w", errors.Unwrap(err))
	}
	if err := checkURL(u); err != nil {
		return s, "", err
	}
	client, err := newClient()
	if err != nil {
		return s, "", err
	}
	defer client.CloseIdleConnections()
	if s.archive, etag, err = get(ctx, client, u, etag, maxArchive); err != nil {
		return s, etag, err
	}
	u.Path, u.RawPath = u.Path+signatureSuffix, u.EscapedPath()+signatureSuffix
	s.signature, _, err = get(ctx, client, u, "", maxSignature)
	return s, etag, err
}

func readSigned(name string) (s signed, err error) {
	if s.archive, err = readFile(name, maxArchive); err != nil {
		return s, err
	}
	if s.signature, err = readFile(name+signatureSuffix, maxSignature); err != nil {
		return s, fmt.Errorf("the bundle's signature cannot be read: %w\n\thint: %s", err, signHint)
	}
	return s, nil
}

func checkURL(u *url.URL) error {
	address, _ := netip.ParseAddr(u.Hostname()) // a name is no loopback address
	if u.Scheme == "https" || u.Scheme == "http" && (address.IsLoopback() || u.Hostname() == "localhost") {
		return nil
	}
	return fmt.Errorf("%s is not an https URL; plain http is only for loopback", displayName(u.String()))
}

func checkRedirect(next *http.Request, via []*http.Request) error {
	next.Header.Del("Referer") // it would carry the query
	switch {
	case len(via) > maxRedirects:
		return fmt.Errorf("more than %d redirects", maxRedirects)
	case via[len(via)-1].URL.Scheme == "https" && next.URL.Scheme != "https":
		return fmt.Errorf("the redirect to %s leaves https", displayName(next.URL.String()))
	}
	return checkURL(next.URL)
}

func newClient() (*http.Client, error) {
	// Some servers label a .tgz as gzip-encoded, and decoding it would change the bytes that were signed.
	transport := &http.Transport{Proxy: http.ProxyFromEnvironment, DisableCompression: true}
	// Go itself does not read this variable on every system, and passes over a file that is missing.
	if name := os.Getenv("SSL_CERT_FILE"); name != "" {
		certificates, err := os.ReadFile(name)
		if err != nil {
			return nil, fmt.Errorf("SSL_CERT_FILE: %w", err)
		}
		roots, err := x509.SystemCertPool()
		if err != nil {
			roots = x509.NewCertPool()
		}
		if !roots.AppendCertsFromPEM(certificates) {
			return nil, fmt.Errorf("SSL_CERT_FILE: %s holds no certificate in PEM form", name)
		}
		transport.TLSClientConfig = &tls.Config{RootCAs: roots}
	}
	return &http.Client{Transport: transport, CheckRedirect: checkRedirect}, nil
}

func get(ctx context.Context, client *http.Client, u *url.URL, etag string, limit int64) (body []byte, _ string, err error) {
	defer func() {
		if withURL, ok := errors.AsType[*url.Error](err); ok {
			err = withURL.Err
		}
		if err != nil {
			err = fmt.Errorf("cannot download %s: %w", displayName(u.String()), err)
		}
	}()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, u.String(), nil)
	if err != nil {
		return nil, "", err
	}
	request.Header.Set("Cache-Control", "no-cache") // or a cache may pair a new bundle with an old signature
	if etag != "" {
		request.Header.Set("If-None-Match", etag)
	}
	response, err := client.Do(request)
	if err != nil {
		return nil, "", err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode == http.StatusNotModified && etag != "" {
		return nil, etag, errNotModified
	}
	if response.StatusCode != http.StatusOK {
		return nil, "", fmt.Errorf("the server answered %d %s", response.StatusCode, http.StatusText(response.StatusCode))
	}
	if etag = response.Header.Get("ETag"); len(etag) > maxETag {
		etag = ""
	}
	body, err = readAll(response.Body, limit)
	return body, etag, err
}
