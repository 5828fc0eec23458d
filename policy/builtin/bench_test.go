package builtin_test

import (
	"strings"
	"testing"

	"mvdan.cc/sh/v3/syntax"

	"github.com/celgate/celgate/compile"
	"github.com/celgate/celgate/internal/author/inspect"
	"github.com/celgate/celgate/policy"
)

// everyday is what an agent runs all day. None of it may be held up.
var everyday = []string{
	"git status",
	"git diff --stat HEAD~1",
	"git log --oneline -10",
	`git add -A && git commit -m "Fix the parser's handling of empty input"`,
	"git push -u origin topic",
	"go test -race -run TestParse ./internal/...",
	"go build ./... 2>&1 | tail -20",
	"npm install && npm run build",
	"cd web && npx tsc --noEmit",
	"python -m pytest tests/test_api.py -x -q",
	"cargo clippy --all-targets -- -D warnings",
	"ls -la src",
	"cat package.json | jq .scripts",
	`grep -rn "TODO" src | head -20`,
	"sed -n '1,80p' internal/server/server.go",
	`find . -name '*.go' -not -path './vendor/*' | xargs wc -l`,
	"mkdir -p build && cp config.yaml build/",
	"rm -rf node_modules",
	"docker compose up -d",
	"curl -s http://localhost:8080/health",
}

// BenchmarkEveryday sets the default policy beside the parse that any such guard needs.
func BenchmarkEveryday(b *testing.B) {
	b.Run("parse", func(b *testing.B) {
		parser := syntax.NewParser()
		for i := 0; b.Loop(); i++ {
			if _, err := parser.Parse(strings.NewReader(everyday[i%len(everyday)]), ""); err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("recommended", func(b *testing.B) {
		engine := engineOf(b, load(b, "builtin/recommended"), compile.Policy)
		var events []policy.Event
		for _, command := range everyday {
			events = append(events, shellEvent(command))
		}
		for i := 0; b.Loop(); i++ {
			if res := engine.Fire(b.Context(), events[i%len(events)]); res.Decision != policy.Continue {
				b.Fatalf("%s: %+v", everyday[i%len(events)], res)
			}
		}
	})
}

// BenchmarkLoad is what the packs add to each start of celgate hook.
func BenchmarkLoad(b *testing.B) {
	for b.Loop() {
		p, err := policy.Load("builtin/recommended")
		if err == nil {
			_, err = compile.Policy(p)
		}
		if err != nil {
			b.Fatal(err)
		}
	}
}

func shellEvent(command string) policy.Event {
	event := inspect.ShellEvent(command)
	event.Project, event.Home = inspect.DefaultProject, inspect.DefaultHome
	return event
}
