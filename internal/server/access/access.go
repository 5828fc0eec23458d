// Package access says where celgate may listen, and who may call it there.
package access

import (
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"strings"

	"github.com/celgate/celgate/internal/gate"
)

// Listen listens on "HOST:PORT" or "unix:PATH". Unless callers will need a
// token, it refuses an address that another machine could reach.
func Listen(address string, withToken bool) (net.Listener, error) {
	if path, ok := strings.CutPrefix(address, "unix:"); ok {
		return listenUnix(path)
	}
	tcp, err := net.ResolveTCPAddr("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("%w\n\thint: an address is HOST:PORT or unix:PATH", err)
	}
	if !withToken && !tcp.IP.IsLoopback() {
		return nil, fmt.Errorf("%q is not a loopback address, so it needs a token\n\thint: set CELGATE_TOKEN or --token-file", address)
	}
	return net.ListenTCP("tcp", tcp)
}

// listenUnix makes a socket that only its owner can use, in place of any that a
// killed server has left.
func listenUnix(path string) (net.Listener, error) {
	if path == "" || path[0] == '@' {
		return nil, errors.New("a Unix socket needs a path, whose permissions protect it")
	}
	if info, err := os.Lstat(path); err == nil && info.Mode().Type() == fs.ModeSocket {
		conn, err := net.Dial("unix", path)
		if err == nil {
			return nil, errors.Join(fmt.Errorf("another server is listening on %s", path), conn.Close())
		}
		if !errors.Is(err, errNobodyListens) {
			return nil, err
		}
		if err := os.Remove(path); err != nil {
			return nil, err
		}
	}
	return listenPrivately(path)
}

// Authorize returns why r may not use a server, or nil. The server's token may be empty.
func Authorize(r *http.Request, token string) *gate.Refusal {
	if why := RefusePages(r); why != nil {
		return why
	}
	if token == "" {
		return refuseRebinding(r)
	}
	scheme, borne, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	// Comparing digests hides the token's length too.
	got, want := sha256.Sum256([]byte(strings.TrimSpace(borne))), sha256.Sum256([]byte(token))
	if subtle.ConstantTimeCompare(got[:], want[:]) != 1 || !strings.EqualFold(scheme, "Bearer") {
		return gate.NewRefusal(gate.Unauthorized, `the server needs its token in an "Authorization: Bearer" header`)
	}
	return nil
}

// RefusePages goes by the headers that a browser adds and a page cannot remove.
// Sec-Fetch-Mode is not one of them, since Node's fetch sends it too.
func RefusePages(r *http.Request) *gate.Refusal {
	site := r.Header.Get("Sec-Fetch-Site")
	typed := site == "none" && r.Method == http.MethodGet // into the address bar, by a person
	if r.Header["Origin"] != nil || site != "" && !typed {
		return gate.NewRefusal(gate.Forbidden, "requests from web pages are refused")
	}
	return nil
}

// refuseRebinding stops a page whose own name has been pointed at loopback. To
// the browser that is the page's own origin, and only the Host header shows it.
func refuseRebinding(r *http.Request) *gate.Refusal {
	if _, unix := r.Context().Value(http.LocalAddrContextKey).(*net.UnixAddr); unix {
		return nil
	}
	name := (&url.URL{Host: r.Host}).Hostname()
	if ip, err := netip.ParseAddr(name); err == nil && ip.IsLoopback() || strings.EqualFold(name, "localhost") {
		return nil
	}
	return gate.NewRefusal(gate.Forbidden, "a server without a token must be called as localhost or by a loopback address")
}
