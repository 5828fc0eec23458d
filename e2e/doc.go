// Package e2e runs celgate under the real agents:
//
//	go test -count=1 -tags e2e -timeout 30m ./e2e
//
// The clients come from npm, at pinned versions, and are kept in the user's
// cache directory. Each run has a temporary home, a clean environment and a dummy
// key, and talks to a scripted model on loopback. The model asks only for
// harmless commands.
//
// A client is one descriptor, in a file client_NAME_test.go, and every scenario runs
// over it. To run one client, add -run '/NAME'.
package e2e
