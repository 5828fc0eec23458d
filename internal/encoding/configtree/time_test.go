package configtree

import (
	"strings"
	"testing"
	"time"
)

func valueOf(t *testing.T, name, text string) *Node {
	t.Helper()
	document := Parse(name, []byte(text), 1<<20)
	if len(document.Faults) > 0 {
		t.Fatalf("%s: %s", text, document.Faults[0].Message)
	}
	return document.Root.Get("at")
}

func TestTimeSpellings(t *testing.T) {
	want := time.Date(2027, 1, 31, 9, 0, 0, 0, time.UTC)
	both := []string{
		"2027-01-31T09:00:00Z", "2027-01-31 09:00:00Z", "2027-01-31t09:00:00z", "2027-01-31 09:00Z", "2027-01-31T10:00+01:00",
		"2027-01-31 03:30:00.000-05:30", "2027-01-31T08:59:60Z", `"2027-01-31 09:00:00Z"`,
	}
	for _, text := range append(both, "2027-1-31 9:00:00 Z", "2027-01-31   4:00:00.0 -5", "2027-01-31 11:00:00 +02", "2027-01-31 10:00:00 +0100") {
		if got, err := valueOf(t, "a.yaml", "at: "+text).Time(); err != nil || !got.Equal(want) {
			t.Errorf("YAML %s: got %v, %v", text, got, err)
		}
	}
	for _, text := range both {
		if got, err := valueOf(t, "a.toml", "at = "+text).Time(); err != nil || !got.Equal(want) {
			t.Errorf("TOML %s: got %v, %v", text, got, err)
		}
	}
}

func TestTimeFaults(t *testing.T) {
	for text, want := range map[string]string{
		"2027-01-31 09:00:00":  "no time zone",
		"2027-01-31T09:00":     "no time zone",
		"2027-01-31":           "no time of day",
		"09:00:00":             "not a date",
		"2027-02-30T09:00:00Z": "not a date and time that exists",
	} {
		if _, err := valueOf(t, "a.toml", "at = "+text).Time(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestTOMLDateTimeAsText(t *testing.T) {
	for text, want := range map[string]string{
		"2027-01-31 09:00z":             "2027-01-31T09:00:00Z",
		"2027-01-31T09:00:00.500+00:00": "2027-01-31T09:00:00.500+00:00",
		"'2027-01-31 09:00:00Z'":        "2027-01-31 09:00:00Z",
		"2027-01-31":                    "2027-01-31",
	} {
		if got := valueOf(t, "a.toml", "at = "+text).Text; got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}
