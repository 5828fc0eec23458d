//go:build e2e

package e2e

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/celgate/celgate/internal/facts"
	"github.com/celgate/celgate/internal/host"
)

// An offeredTool is one that a client tells the model of.
type offeredTool struct {
	name   string
	fields []string // of its input; nil if they are not told
}

// A toolSpec is a tool, or a group of them, in any of the APIs.
type toolSpec struct {
	Name, Type string

	Function *toolSpec
	Tools    []toolSpec
	Gemini   []toolSpec `json:"functionDeclarations"`

	Parameters      schema
	AnthropicSchema schema `json:"input_schema"`
	GeminiSchema    schema `json:"parametersJsonSchema"`
}

type schema struct{ Properties object }

func (spec toolSpec) tools() (all []offeredTool) {
	if spec.Function != nil {
		return spec.Function.tools()
	}
	for _, member := range slices.Concat(spec.Tools, spec.Gemini) {
		all = append(all, member.tools()...)
	}
	if name := cmp.Or(spec.Name, spec.Type); all == nil && name != "" {
		tool := offeredTool{name: name}
		for _, s := range []schema{spec.Parameters, spec.AnthropicSchema, spec.GeminiSchema} {
			tool.fields = slices.AppendSeq(tool.fields, maps.Keys(s.Properties))
		}
		return []offeredTool{tool}
	}
	return all
}

// A tool that celgate has never heard of has no facts, so no guard on files or commands would see it.
func TestOfferedToolsAreKnown(t *testing.T) {
	eachClient(t, func(s *session) {
		s.env = append(s.env, s.offerEveryTool...)
		s.run()
		transcript, _ := s.model.transcript()
		var offered []offeredTool
		for requests := json.NewDecoder(strings.NewReader(transcript)); requests.More(); {
			var request toolSpec
			s.must(requests.Decode(&request))
			offered = append(offered, request.tools()...)
		}
		if shell := s.shell("").tool; !slices.ContainsFunc(offered, func(tool offeredTool) bool { return tool.name == shell }) {
			s.failf("%s is not among the tools that were found: %v", shell, offered)
		}
		for _, tool := range offered {
			wantKnown(s.t, s.name, tool)
		}
	})
}

// wantKnown checks that a tool is in the table, and that it has one of the fields that the table reads.
func wantKnown(t *testing.T, hostName string, offered offeredTool) {
	t.Helper()
	var read []string
	for _, tool := range host.AllTools() {
		if tool.Name == offered.name {
			read = slices.Concat(read, tool.Command, tool.Read, tool.Write, tool.Delete, tool.Patch, tool.Glob, tool.Search, tool.URL, tool.Prose)
		}
	}
	isOffered := func(field string) bool {
		top, _, _ := strings.Cut(field, ".")
		return slices.Contains(offered.fields, top)
	}
	if !facts.KnownTool(offered.name) {
		t.Errorf("%s offers %s %q, which its descriptor in internal/host lacks", hostName, offered.name, offered.fields)
	} else if read != nil && offered.fields != nil && !slices.ContainsFunc(read, isOffered) {
		t.Errorf("%s's %s has the fields %q, but celgate reads %q", hostName, offered.name, offered.fields, read)
	}
}
