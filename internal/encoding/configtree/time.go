package configtree

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"time"
)

// TimeHint is the fix for a value that [Node.Time] refuses.
const TimeHint = "write it like 2026-01-31T09:00:00Z, or 2026-01-31T09:00:00+01:00"

// dateTime matches the date-times of TOML and the timestamps of YAML, with or without a zone.
// It is compiled on demand, since most policies hold no time.
var dateTime = sync.OnceValue(func() *regexp.Regexp {
	const (
		date  = `(\d{4})-(\d\d?)-(\d\d?)`
		clock = `(\d\d?):(\d\d)(?::(\d\d)(\.\d*)?)?`
		zone  = `([Zz])|([-+])([01]?\d|2[0-3])(?::?([0-5]\d))?`
	)
	return regexp.MustCompile(`^` + date + `(?:(?:[Tt]|[ \t]+)` + clock + `[ \t]*(?:` + zone + `)?)?$`)
})

// Time returns the instant that a scalar names, in any spelling of RFC 3339, TOML or YAML.
//
// A value without a zone is refused. YAML takes it for UTC and TOML for local
// time, and a guess would give other results on other machines.
func (n *Node) Time() (time.Time, error) {
	m := dateTime().FindStringSubmatch(strings.TrimSpace(n.Text))
	if m == nil {
		return time.Time{}, fmt.Errorf("%q is not a date with a time of day and a zone", n.Text)
	}
	year, month, day, hour, minute, second, fraction := m[1], m[2], m[3], m[4], m[5], m[6], m[7]
	utc, sign, zoneHour, zoneMinute := m[8], m[9], m[10], m[11]
	switch {
	case hour == "":
		return time.Time{}, fmt.Errorf("%q has no time of day and no time zone, so it could mean many instants", n.Text)
	case utc == "" && sign == "":
		return time.Time{}, fmt.Errorf("%q has no time zone, so it could mean UTC or local time", n.Text)
	}
	zone := "Z"
	if sign != "" {
		zone = fmt.Sprintf("%s%02s:%02s", sign, zoneHour, zoneMinute)
	}
	var leap time.Duration
	if second == "60" { // Go has no leap seconds, so it counts as the second after
		second, leap = "59", time.Second
	}
	t, err := time.Parse(time.RFC3339, fmt.Sprintf("%s-%02s-%02sT%02s:%s:%s%s%s",
		year, month, day, hour, minute, cmp.Or(second, "00"), strings.TrimSuffix(fraction, "."), zone))
	if err != nil {
		return time.Time{}, fmt.Errorf("%q is not a date and time that exists", n.Text)
	}
	return t.Add(leap), nil
}

// spellAsRFC3339 rewrites one of TOML's date-times in the only spelling that CEL's timestamp() reads.
func (n *Node) spellAsRFC3339() {
	if _, err := time.Parse(time.RFC3339, n.Text); err == nil {
		return
	}
	if t, err := n.Time(); err == nil {
		n.Text, n.style = t.Format(time.RFC3339Nano), synthetic
	}
}
