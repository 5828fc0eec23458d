//go:build unix

package server_test

import (
	"strings"
	"testing"
)

func TestAServerAppliesAndCountsExceptions(t *testing.T) {
	const waived = "hooks: [{name: all, event: pre_tool_use, deny: Never.}]\nexceptions: [{hooks: all, owner: ops, reason: Moving, expires: 2999-01-01}]"
	p := prepare(t, "p.yaml", waived).start("-p", "p.yaml")
	if got := p.post("/v1/eval", shellEvent("ls")).result(); !got.Proceed() || len(got.Waived) != 1 {
		t.Errorf("got %+v", got)
	}
	const want = `celgate_waivers_total{celgate_event="pre_tool_use",celgate_hook="all",celgate_owner="ops"} 1`
	if got := p.get("/metrics").body; !strings.Contains(got, want) {
		t.Errorf("the metrics lack %s:\n%s", want, got)
	}
}
