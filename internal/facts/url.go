package facts

import (
	"net/netip"
	"net/url"
	"strconv"
	"strings"

	"github.com/celgate/celgate/internal/facts/shell"
)

// A URL is one network destination.
type URL struct {
	Scheme  string
	Host    string // in lower case and without a port; empty if unknown
	Path    string
	Unknown bool // some part of it cannot be known
	shell.Origin
}

// Under reports whether the host is one of domains or a subdomain of one.
func (u *URL) Under(domains ...string) bool {
	for _, domain := range domains {
		domain = strings.ToLower(strings.Trim(strings.TrimPrefix(domain, "*."), "."))
		if sub, ok := strings.CutSuffix(u.Host, domain); ok && domain != "" && (sub == "" || strings.HasSuffix(sub, ".")) {
			return true
		}
	}
	return false
}

func parseURL(target shell.Target) *URL {
	u := &URL{Unknown: true, Origin: target.Origin}
	scheme, rest, ok := strings.Cut(target.URL, "://")
	if !ok || len(scheme) >= target.Known {
		return u
	}
	u.Scheme = strings.ToLower(scheme)
	end := strings.IndexAny(rest, "/?#")
	if end < 0 {
		end = len(rest)
	}
	authority := rest[:end]
	// Clients disagree on where a host with a backslash ends, and curl expands braces.
	if len(scheme)+len("://")+end > target.Known || strings.ContainsAny(authority, `\{}`) {
		return u
	}
	parsed, err := url.Parse("//" + authority[strings.LastIndexByte(authority, '@')+1:])
	if err != nil || strings.Count(authority, "@") > 1 {
		return u
	}
	u.Host = canonicalHost(parsed.Hostname())
	u.Path, _, _ = strings.Cut(rest[end:], "#")
	u.Path, _, _ = strings.Cut(u.Path, "?")
	if decoded, err := url.PathUnescape(u.Path); err == nil {
		u.Path = decoded
	}
	u.Unknown = u.Host == "" || target.Known < len(target.URL)
	return u
}

// canonicalHost gives each host one spelling. A name outside ASCII, which clients map to another, has none.
func canonicalHost(host string) string {
	if strings.ContainsFunc(host, func(r rune) bool { return r > '~' }) {
		return ""
	}
	host = strings.TrimSuffix(strings.ToLower(host), ".")
	if strings.Contains(host, ":") {
		if addr, err := netip.ParseAddr(host); err == nil {
			return addr.Unmap().String()
		}
		return host
	}
	if host == "" || host[0] > '9' {
		return host
	}
	// An IPv4 address may have fewer than four parts, each in any base: 0x7f.1 is 127.0.0.1.
	parts := strings.SplitN(host, ".", 4)
	var address uint64
	for i, part := range parts {
		bits := 8
		if i == len(parts)-1 {
			bits = 32 - 8*i
		}
		n, err := strconv.ParseUint(part, 0, bits)
		if err != nil {
			return host
		}
		address = address<<bits | n
	}
	return netip.AddrFrom4([4]byte{byte(address >> 24), byte(address >> 16), byte(address >> 8), byte(address)}).String()
}
