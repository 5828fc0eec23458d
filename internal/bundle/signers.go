package bundle

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"golang.org/x/crypto/ssh"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const maxSigners = 8 << 20

// Signers is an allowed-signers file, as ssh-keygen(1) describes it.
type Signers struct {
	file  string
	lines []allowed
}

// An allowed is one line of that file.
type allowed struct {
	number                  int
	principals, namespaces  patterns
	authority               bool
	validAfter, validBefore time.Time
	key                     ssh.PublicKey
}

// ReadSigners reads an allowed-signers file. Any line that it does not understand is an error.
func ReadSigners(name string) (*Signers, error) {
	data, err := readFile(name, maxSigners)
	if err != nil {
		return nil, fmt.Errorf("the signers cannot be read: %w", err)
	}
	s := &Signers{file: name}
	for i, line := range strings.Split(plainText(data), "\n") {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		a, err := parseAllowed(line)
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", name, i+1, err)
		}
		a.number = i + 1
		s.lines = append(s.lines, a)
	}
	if len(s.lines) == 0 {
		return nil, fmt.Errorf("%s lists no signer", name)
	}
	return s, nil
}

// plainText undoes what an editor adds: a byte order mark, UTF-16, and other line endings.
func plainText(data []byte) string {
	text, _, _ := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data) // it replaces what is not valid
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text))
}

func parseAllowed(line string) (a allowed, err error) {
	principals, rest := cutField(line)
	key, _, options, _, err := ssh.ParseAuthorizedKey([]byte(rest))
	if err != nil || principals == "" {
		return a, errors.New("a line is principals, any options, a key type and a key, as in: security@corp.example ssh-ed25519 AAAA")
	}
	a = allowed{principals: patterns(principals), namespaces: "*", key: key}
	seen := map[string]bool{}
	for _, option := range options {
		name, value, _ := strings.Cut(option, "=")
		if name = strings.ToLower(name); seen[name] {
			return a, fmt.Errorf("the option %s is given twice", name)
		}
		seen[name] = true
		if err := a.set(name, value); err != nil {
			return a, fmt.Errorf("the option %s: %w", name, err)
		}
	}
	if !a.validBefore.IsZero() && !a.validBefore.After(a.validAfter) {
		return a, errors.New("valid-before is not later than valid-after")
	}
	return a, nil
}

// cutField returns the first field of a line, which may be in quotes.
func cutField(line string) (field, rest string) {
	if quoted, ok := strings.CutPrefix(line, `"`); ok {
		field, rest, _ = strings.Cut(quoted, `"`)
		return field, rest
	}
	if end := strings.IndexAny(line, " \t"); end >= 0 {
		return line[:end], line[end:]
	}
	return line, ""
}

func (a *allowed) set(name, quoted string) (err error) {
	value := strings.Trim(quoted, `"`)
	switch name {
	case "cert-authority":
		if a.authority = true; quoted != "" {
			return errors.New("it takes no value")
		}
		return nil
	case "namespaces":
		a.namespaces = patterns(value)
	case "valid-after":
		a.validAfter, err = parseTime(value)
	case "valid-before":
		a.validBefore, err = parseTime(value)
	default:
		return errors.New("the options are cert-authority, namespaces, valid-after and valid-before")
	}
	if quoted != `"`+value+`"` {
		return errors.New("its value must be in double quotes")
	}
	return err
}

// parseTime reads YYYYMMDD[HHMM[SS]], in local time unless Z or UTC follows.
func parseTime(text string) (time.Time, error) {
	const layout = "20060102150405"
	digits, zone := strings.ToUpper(text), time.Local
	for _, suffix := range []string{"Z", "UTC"} {
		if before, found := strings.CutSuffix(digits, suffix); found {
			digits, zone = before, time.UTC
			break
		}
	}
	if n := len(digits); n == 8 || n == 12 || n == 14 {
		if t, err := time.ParseInLocation(layout[:n], digits, zone); err == nil && t.Unix() > 0 {
			return t, nil
		}
	}
	return time.Time{}, fmt.Errorf("%q is not a time after 1970, written as YYYYMMDD[HHMM[SS]][Z]", text)
}
