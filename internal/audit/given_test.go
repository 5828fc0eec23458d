package audit

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/celgate/celgate/internal/facts/scripts"
)

func TestScriptsInARecord(t *testing.T) {
	fresh := func(name, target, text string) []scripts.Read {
		return []scripts.Read{{Name: name, File: scripts.File{Path: target, State: scripts.Fresh, Text: text}}}
	}
	for _, tt := range []struct {
		name          string
		reads         []scripts.Read
		redacted, cut bool
	}{
		{"plain", fresh("/w/./a.sh", "/w/b.sh", "ls\n"), false, false},
		{"token", fresh("/w/a.sh", "/w/a.sh", "T="+token), true, false},
		{"token in the name", fresh("/w/"+token, "/w/a.sh", "ls"), true, false},
		{"credential file", fresh("/w/.env.local", "/w/.env.local", "P=hunter2"), true, false},
		{"link to one", fresh("/w/a.sh", "/home/dev/.aws/a", "P=hunter2"), true, false},
		{"link named like one", fresh("/w/prod.env", "/w/a.sh", "P=hunter2"), true, false},
		{"long", fresh("/w/a.sh", "/w/a.sh", strings.Repeat("x", maxString+1)), false, true},
		{"many", slices.Repeat(fresh("/w/a.sh", "/w/a.sh", strings.Repeat("x", maxString)), 64), false, true},
		{"not UTF-8", fresh("/w/a.sh", "/w/a.sh", "ls \xff"), false, true},
	} {
		t.Run(tt.name, func(t *testing.T) {
			e := entry(object{"command": "sh a.sh"}, object{"decision": "continue"})
			e.Scripts = tt.reads
			r, line := roundTrip(t, e)
			if r.EventRedacted() != tt.redacted || r.EventCut() != tt.cut {
				t.Errorf("redacted %v, cut %v", r.Redacted, r.Cut)
			}
			if bytes.Contains(line, []byte(token)) || bytes.Contains(line, []byte("hunter2")) || len(line) > 2*maxField {
				t.Errorf("the record keeps too much: %.500s", line)
			}
			source, err := r.Given.Source()
			if got := source.Script(tt.reads[0].Name); err != nil || !tt.redacted && !tt.cut && got != tt.reads[0].File {
				t.Errorf("replay would read %+v, %v", got, err)
			}
		})
	}
}

func TestUnknownScriptState(t *testing.T) {
	if _, err := (Given{Scripts: []Script{{Path: "/w/a.sh", State: "newer"}}}).Source(); err == nil {
		t.Error("a state from a later release is taken for a known one")
	}
}
