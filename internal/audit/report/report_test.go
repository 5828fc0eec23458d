package report

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/celgate/celgate/internal/audit/trail"
	"github.com/celgate/celgate/internal/encoding/jsonval"
)

const everyOutcome = "../trail/testdata/outcomes.jsonl"

func reportOn(t testing.TB, session string, stdin io.Reader, paths ...string) *Report {
	t.Helper()
	r, err := Run(t.Context(), trail.Source{Paths: paths, Stdin: stdin}, session)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func check[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func describe[T any](rows []T, text func(T) string) (lines []string) {
	for _, row := range rows {
		lines = append(lines, text(row))
	}
	return lines
}

func TestEachQuestion(t *testing.T) {
	r := reportOn(t, "", nil, everyOutcome)
	check(t, r.Outcomes, outcomes{Denied: 3, Held: 1, Asked: 2, Approved: 2, Unenforced: 1, Undecided: 2, Allowed: 1, Passed: 5})
	check(t, []int{r.Records, r.Late, r.Older, r.Omitted, r.Selected, r.Skipped.Lines}, []int{17, 1, 1, 1, 1, 0})
	check(t, describe(r.Stops, func(s *stop) string { return fmt.Sprintf("%s %s%s %v", s.User, s.Hook, s.Refused, s.stopped) }), []string{
		"bo deploys {0 2}", " force-push {1 0}", "ana deploys {0 1}", "ana prod {0 1}",
		"bo  {1 0}", // the host could not carry a rewrite, which is not the fault of the hook that allowed the call
		"cy broken_policy {1 0}",
		"di force-push {1 0}", // a server's caller
	})
	check(t, describe(r.Hooks, func(h *hook) string { return fmt.Sprint(*h) }), []string{
		// {denied asked} approved accepted waived shadow unenforced failed users
		"{deploys {0 3} 1 1 0 0 0 0 2}", "{force-push {2 0} 0 0 0 0 0 0 2}", "{prod {0 1} 1 0 0 0 0 0 1}", "{trial {0 0} 0 0 0 1 0 0 0}",
		"{leaks {0 0} 0 0 0 0 1 0 0}", "{scanner {0 0} 0 0 0 0 0 1 0}", "{terraform {0 0} 0 0 1 0 0 0 0}",
	})
	check(t, describe(r.Exceptions, func(e *exception) string { return fmt.Sprint(e.exceptionKey, e.Uses, e.Users) }),
		[]string{"{terraform platform Moving state} 1 1"})
	check(t, describe(r.Machines, func(m *machine) string { return fmt.Sprint(m.Machine, m.version, m.Broken, m.Behind) }), []string{
		"c{system corp 42 sha256:42} true false", "b{system corp 41 sha256:41} false true",
		"server{policy  0 sha256:0} false false", "a{system corp 42 sha256:42} false false",
	})
	check(t, describe(r.Serials, func(s *serial) string { return fmt.Sprint(s.Serial, s.Machines) }), []string{"42 2", "41 1", "0 1"})
}

func TestACallCountsOnce(t *testing.T) {
	// Each letter is a record: F is Cursor's first event and S its second, P is pre_tool_use on Claude Code and R its
	// permission_request, D is a first event that was denied, and O is a second event of another session. A dot is an hour.
	kinds := map[rune][4]string{
		'F': {"pre_tool_use", "cursor", "1", "s"}, 'S': {"pre_tool_use", "cursor", "", "s"},
		'P': {"pre_tool_use", "claude", "1", "s"}, 'R': {"permission_request", "claude", "", "s"},
		'D': {"pre_tool_use", "cursor", "1", "s"}, 'O': {"pre_tool_use", "cursor", "", "other"},
	}
	for script, calls := range map[string]int{"FS": 1, "FSFS": 2, "FFSS": 2, "SS": 2, "FSS": 2, "FF": 2, "PR": 1, "PPR": 2, "DS": 2, "FO": 2, "F.S": 2} {
		var log strings.Builder
		hour := 0
		for _, letter := range script {
			if letter == '.' {
				hour++
				continue
			}
			kind, decision := kinds[letter], "ask"
			if letter == 'D' {
				decision = "deny"
			}
			fmt.Fprintf(&log, `{"version":1,"time":"2027-01-04T%02d:00:00Z","event":{"event":%q,"agent":{"host":%q},"tool_use_id":%q,"session_id":%q,"tool":"Shell"},`+
				`"result":{"decision":%q,"hook":"h","waived":[{"hook":"h"}],"shadow":[{"hook":"h","decision":"deny"}],"errors":[{"hook":"h"}]}}`+"\n",
				hour, kind[0], kind[1], kind[2], kind[3], decision)
		}
		r := reportOn(t, "", strings.NewReader(log.String()), "-")
		h := r.Hooks[0]
		got := []int{h.Waived, h.Shadow, h.Failed, h.total(), r.Exceptions[0].Uses, r.Users[0].total(), r.Days[0].total(), r.Stops[0].total()}
		if !slices.Equal(got, slices.Repeat([]int{calls}, len(got))) {
			t.Errorf("%s: got %v, want %d of each", script, got, calls)
		}
	}
}

func TestASessionIsInTheOrderThatItHappened(t *testing.T) {
	r := reportOn(t, "s1", nil, everyOutcome)
	check(t, describe(r.Timeline, func(s step) string { return fmt.Sprintf("%s|%s|%s", s.Outcome, s.Call, s.why()) }), []string{
		"passed|(omitted)|",
		"held|Bash deploy prod|deploys, prod: Deploy?",
		"approved|Bash deploy prod|deploys, prod; approved by ana",
		"approved|Bash deploy prod|deploys, prod; approved by ana",
		"passed|Bash terraform state mv a b|waived: terraform",
	})
	check(t, r.Records, 5)
}

func TestLinesThatAreNoRecordAreNamed(t *testing.T) {
	const start = `{"version":1,"time":"2027-01-04T09:00:00Z","event":{"event":"x"},"result":`
	lines := []string{
		start + `{"decis`, `{"version":2}`, `{"event":"pre_tool_use"}`, start + `{"decision":"maybe"}}`,
		start + `{"decision":"ask","asks":7}}`, `{"version":1,"result":{"decision":"deny"}}`,
		`{"version":1,"time":"today"}`, start + `{"decision":"deny"}}`,
	}
	r := reportOn(t, "", strings.NewReader(strings.Join(lines, "\n")+strings.Repeat("\nprose", 100)), "-")
	check(t, []int{r.Records, r.Skipped.Lines, len(r.Skipped.Problems)}, []int{1, 107, 10})
	for i, want := range []string{"invalid JSON", "version 2", "not a record", "no valid decision", "malformed", "no time", "/time is not", "not a JSON object"} {
		if got := r.Skipped.Problems[i].Error; !strings.Contains(got, want) {
			t.Errorf("problem %d is %q, want %q in it", i, got, want)
		}
	}
}

// everywhere returns a record with a text in every place that a report shows.
func everywhere(text, session string) string {
	quoted, _ := jsonval.Marshal(text)
	return strings.ReplaceAll(`{"version":1,"time":"2027-01-04T09:00:00Z","user":@,"machine":@,`+
		`"layers":[{"name":"system","digest":@,"bundle":{"name":@,"serial":1}}],`+
		`"event":{"event":@,"tool":@,"session_id":"`+session+`","payload":{"input":{"command":@}}},`+
		`"result":{"decision":"deny","hook":@,"reason":@,"waived":[{"hook":@,"owner":@,"reason":@}]},"answer":{"decision":"deny"}}`, "@", string(quoted)) + "\n"
}

func TestEventTextStaysText(t *testing.T) {
	const text = "\"><img>\x1b[2J\u202e\nforged"
	for _, session := range []string{"", "<img>"} {
		r := reportOn(t, session, strings.NewReader(everywhere(text, "<img>")), "-")
		var screen, page strings.Builder
		if r.WriteText(&screen, 0) != nil || r.WriteHTML(&page, 0) != nil {
			t.Fatal("cannot write to memory")
		}
		for _, out := range []string{screen.String(), page.String()} {
			if strings.ContainsAny(out, "\x1b\u202e") || strings.Contains(out, "\nforged") || !strings.Contains(out, `\x1b[2J\u202e\nforged`) {
				t.Errorf("control characters are not escaped:\n%s", out)
			}
		}
		if strings.Contains(page.String(), "<img") {
			t.Errorf("markup is not escaped:\n%s", page.String())
		}
	}
}

func TestLongTextsAreCut(t *testing.T) {
	data, err := jsonval.Marshal(reportOn(t, "s", strings.NewReader(everywhere(strings.Repeat("x", 5000), "s")), "-"))
	if err != nil || strings.Contains(string(data), strings.Repeat("x", 301)) || !strings.Contains(string(data), "x…") {
		t.Errorf("%v: %s", err, data)
	}
}

func TestEveryTableIsBounded(t *testing.T) {
	tally := &tally{report: Report{Session: "s"}}
	var d *trail.Decision
	source := trail.Source{Paths: []string{"-"}, Stdin: strings.NewReader(everywhere("x", "s"))}
	_, err := trail.Read(t.Context(), source, func(d *trail.Decision) (*trail.Decision, error) { return d, nil }, func(read *trail.Decision) error { d = read; return nil })
	if err != nil {
		t.Fatal(err)
	}
	d.Event.Payload = nil
	for i := range maxRows + 2 {
		name := fmt.Sprint(i % (maxRows + 1)) // the first comes again, once the tables are full
		d.User, d.Machine, d.Decided.Hook, d.Decided.Waived[0].Owner, d.Time = name, name, name, name, d.Time.AddDate(0, 0, 1)
		tally.add(d)
		tally.asks.put(callKey{call: name}, nil)
	}
	r := tally.finish()
	check(t, r.Full, []string{"days", "exceptions", "hooks", "machines", "stops", "timeline", "users"})
	check(t, []int{len(r.Days), len(r.Exceptions), len(r.Hooks), len(r.Machines), len(r.Stops), len(r.Timeline), len(r.Users)}, slices.Repeat([]int{maxRows}, 7))
	check(t, []int{r.Outcomes.Denied, r.Users[0].Denied}, []int{maxRows + 2, 2})
	if kept := len(tally.asks.young) + len(tally.asks.old); kept < maxRecent || kept > 2*maxRecent {
		t.Errorf("%d asks are kept", kept)
	}
}

func TestTheChartShowsQuietDaysAndSurvivesAWrongClock(t *testing.T) {
	chart := chartDays([]*day{{Day: "2027-01-30"}, {Day: "2027-02-02"}, {Day: "2099-01-01"}})
	dates := describe(chart, func(d *day) string { return d.Day })
	check(t, dates[:4], []string{"2027-01-30", "2027-01-31", "2027-02-01", "2027-02-02"})
	check(t, dates[10:], []string{"2027-02-09", "2099-01-01"})
}
