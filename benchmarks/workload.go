package main

import (
	_ "embed"
	"fmt"
	"math/rand/v2"
	"strings"
)

// everydayText holds commands with a line of three dashes between them. They were written to resemble
// the shell calls of recorded agent sessions in length, in their programs, and in how many have
// pipelines, lists, redirections, substitutions and here-documents. The project is ~/app.
//
//go:embed everyday.txt
var everydayText string

func everydayCommands() []string {
	return strings.Split(strings.TrimSpace(strings.ReplaceAll(everydayText, "\r\n", "\n")), "\n---\n")
}

// A test is what a rule asks of one field of a tool's input.
type test int

const (
	equals    test = iota
	oneOf          // any of the values
	hasPrefix      // the value
	contains       // the value
	inOrder        // both values, in that order: a regular expression
	sizeIs         // arithmetic on the length, which no index can help
	hasWordOf      // a word of some length: the same, with a loop
)

// A rule denies one tool's calls, in terms that every engine can express.
type rule struct {
	tool, field string
	test        test
	values      []string
	size        int

	hit, nearMiss string // field values that it does and does not deny
}

// A call is one event, with the decision that it was built to get.
type call struct {
	tool   string
	input  map[string]any
	denied bool
}

// A workload is a family of policies of any size, with calls to decide.
type workload struct {
	name     string
	rule     func(i int) rule
	matching bool // whether 5% of the calls are denied, and another 5% nearly are
}

var (
	substrings = workload{"substrings", substringRule, false}
	mixed      = workload{"mixed", mixedRule, true}
	opaque     = workload{"no index", sizeRule, true}
	looping    = workload{"no index, loops", wordRule, true}
)

func (w workload) rules(n int) []rule {
	rules := make([]rule, n)
	for i := range rules {
		rules[i] = w.rule(i)
	}
	return rules
}

// calls returns the same ordinary calls for a policy of any size; only those
// aimed at a rule differ.
func (w workload) calls(rules []rule) []call {
	random := rand.New(rand.NewPCG(1, 2))
	commands := everydayCommands()
	calls := make([]call, 200)
	for i := range calls {
		path := fmt.Sprintf("/srv/app/src/%s/handler.go", word(1e6+i))
		switch target := rules[random.IntN(len(rules))]; {
		case w.matching && i%20 == 19:
			calls[i] = call{target.tool, map[string]any{target.field: target.hit}, true}
		case w.matching && i%20 == 9:
			calls[i] = call{target.tool, map[string]any{target.field: target.nearMiss}, false}
		case i%10 == 3 || i%10 == 4:
			calls[i] = call{tool: "Read", input: map[string]any{"file_path": path}}
		case i%10 == 6:
			calls[i] = call{tool: "Write", input: map[string]any{"file_path": path, "content": "package handler\n"}}
		case i%20 == 7:
			calls[i] = call{tool: "WebFetch", input: map[string]any{"url": "https://docs.example.com/" + word(1e6+i)}}
		default:
			calls[i] = shell(commands[i%len(commands)])
		}
	}
	return calls
}

func shell(command string) call {
	return call{tool: "Bash", input: map[string]any{"command": command}}
}

// word returns a different pronounceable name for each i, all of one length.
func word(i int) string {
	const consonants, vowels = "bcdfghklmnprstvz", "aeio"
	var name []byte
	for n := i * 40503; len(name) < 8; n /= 64 { // odd, so it permutes
		name = append(name, consonants[n%16], vowels[n/16%4])
	}
	return string(name)
}

// verb starts a rule's text the way that everyday commands start, so that a
// search cannot give up at the first byte.
func verb(i int) string {
	verbs := []string{"git push", "kubectl delete", "docker rm", "npm publish", "terraform destroy", "make", "gh repo delete"}
	return verbs[i%len(verbs)]
}

func substringRule(i int) rule {
	text := verb(i) + " " + word(i)
	return rule{
		tool: "Bash", field: "command", test: contains, values: []string{text},
		hit: "cd deploy && " + text + " --yes", nearMiss: text[:len(text)-1],
	}
}

func mixedRule(i int) rule {
	name := word(i)
	switch i % 5 {
	case 0:
		return rule{
			tool: "mcp__" + name + "__deploy", field: "environment", test: equals, values: []string{"production"},
			hit: "production", nearMiss: "staging",
		}
	case 1:
		site := "https://" + name + ".example.com/"
		return rule{
			tool: "WebFetch", field: "url", test: oneOf, values: []string{site + "admin", site + "export", site + "keys"},
			hit: site + "export", nearMiss: site + "docs",
		}
	case 2:
		return rule{
			tool: []string{"Read", "Write"}[i%2], field: "file_path", test: hasPrefix, values: []string{"/srv/" + name + "/"},
			hit: "/srv/" + name + "/config.yaml", nearMiss: "/backup/srv/" + name + "/config.yaml",
		}
	case 3:
		return substringRule(i)
	}
	return rule{
		tool: "Bash", field: "command", test: inOrder, values: []string{verb(i), name},
		hit: verb(i) + " --context " + name, nearMiss: "echo " + name + " | " + verb(i),
	}
}

func sizeRule(i int) rule {
	size := 1200 + i // longer than any everyday command
	return rule{
		tool: "Bash", field: "command", test: sizeIs, size: size,
		hit: strings.Repeat("x", size), nearMiss: strings.Repeat("x", 1199),
	}
}

func wordRule(i int) rule {
	r := sizeRule(i)
	r.test, r.hit = hasWordOf, "echo "+r.hit
	return r
}
