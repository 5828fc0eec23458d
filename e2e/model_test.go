//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
)

type object = map[string]any

// A call is a tool call that the model asks for. In a script, the zero call stands for plain text.
type call struct {
	tool      string
	namespace string // Codex only
	input     any    // an object, or the text of a free-form tool
}

// A model plays a vendor's API. Each request that offers tools is
// answered with the next call of a script, and after the last with plain text.
type model struct {
	url string

	mu     sync.Mutex
	script []call
	turns  int      // requests that offered tools
	heard  []string // the body of every request
}

func newModel(t *testing.T, a api) *model {
	m := &model{}
	mux := http.NewServeMux()
	mux.Handle("POST "+a.path, m.speak(&a))
	mux.Handle("/", m.speak(nil))
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	m.url = server.URL
	return m
}

// speak serves an API. Without one it only listens, so that nothing reaches the model unseen.
func (m *model) speak(a *api) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		var request struct{ Tools []any }
		readable := json.Unmarshal(body, &request) == nil
		id, next := m.hear(string(body), a != nil && len(request.Tools) > 0)
		if a == nil || !readable {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Content-Type", "text/event-stream")
		for _, event := range a.events(id, next) {
			if name, ok := event["type"]; ok {
				fmt.Fprintf(w, "event: %s\n", name)
			}
			fmt.Fprintf(w, "data: %s\n\n", jsonText(event))
		}
		if a.last != "" {
			fmt.Fprintf(w, "data: %s\n\n", a.last)
		}
	}
}

func (m *model) hear(body string, offersTools bool) (id string, next *call) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.heard = append(m.heard, body)
	if offersTools {
		if m.turns < len(m.script) && m.script[m.turns].tool != "" {
			next = &m.script[m.turns]
		}
		m.turns++
	}
	return fmt.Sprint(len(m.heard)), next
}

// transcript returns all that the model was sent, and in how many turns.
func (m *model) transcript() (text string, turns int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return strings.Join(m.heard, "\n"), m.turns
}

func jsonText(v any) string {
	data, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return string(data)
}
