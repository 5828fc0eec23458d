package bundle

import (
	"net/http"
	"net/url"
	"testing"
)

func TestPlainHTTPIsOnlyForLoopback(t *testing.T) {
	loopback := []*http.Request{{URL: &url.URL{Scheme: "http", Host: "127.0.0.1"}}}
	for text, want := range map[string]bool{
		"https://corp.example/a": true, "http://127.0.0.1:8000/a": true, "http://[::1]/a": true, "HTTP://localhost/a": true,
		"http://corp.example/a": false, "http://192.0.2.1/a": false, "http://localhost.corp.example/a": false,
		"http://127.0.0.1@corp.example/a": false, "ftp://127.0.0.1/a": false, "file:///a": false,
	} {
		u, err := url.Parse(text)
		if err != nil {
			t.Fatal(err)
		}
		if direct, redirected := checkURL(u), checkRedirect(&http.Request{URL: u}, loopback); (direct == nil) != want || (redirected == nil) != want {
			t.Errorf("%s: want allowed = %t; directly: %v; by a redirect: %v", text, want, direct, redirected)
		}
	}
}
