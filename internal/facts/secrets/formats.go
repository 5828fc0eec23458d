package secrets

import (
	"slices"
	"strings"
	"sync"
)

// A format is a token made of a fixed prefix and a run of characters.
type format struct {
	prefix, kind string
	extra        string // characters allowed besides letters and digits
	min, max     int    // length after the prefix
}

// formats is searched in order, so a longer prefix stands before a shorter one.
var formats = [...]format{
	{"AKIA", "aws-access-key", "", 16, 16},
	{"ASIA", "aws-access-key", "", 16, 16},
	{"ABSK", "aws-bedrock-key", "+/=", 100, 300},
	{"bedrock-api-key-YmVkcm9jay5hbWF6b25hd3MuY29t", "aws-bedrock-key", "+/=", 40, 8192},
	{"AIza", "google-api-key", "_-", 35, 35},
	{"AGE-SECRET-KEY-1", "private-key", "", 58, 58},
	{"AccountKey=", "azure-storage-key", "+/=", 86, 88},
	{"GOCSPX-", "google-oauth-secret", "_-", 28, 28},
	{"SG.", "sendgrid-key", "_-.", 66, 66},
	{"dop_v1_", "digitalocean-token", "", 64, 64},
	{"dckr_pat_", "docker-token", "_-", 27, 64},
	{"ghp_", "github-token", "", 36, 255},
	{"gho_", "github-token", "", 36, 255},
	{"ghu_", "github-token", "", 36, 255},
	{"ghs_", "github-token", "", 36, 255},
	{"ghr_", "github-token", "", 36, 255},
	{"github_pat_", "github-token", "_", 50, 255},
	{"glpat-", "gitlab-token", "_-.", 20, 512},
	{"gloas-", "gitlab-token", "_-.", 20, 512},
	{"gldt-", "gitlab-token", "_-.", 20, 512},
	{"glrt-", "gitlab-token", "_-.", 20, 512},
	{"glrtr-", "gitlab-token", "_-.", 20, 512},
	{"glcbt-", "gitlab-token", "_-.", 20, 512},
	{"glptt-", "gitlab-token", "_-.", 20, 512},
	{"glft-", "gitlab-token", "_-.", 20, 512},
	{"glimt-", "gitlab-token", "_-.", 20, 512},
	{"glagent-", "gitlab-token", "_-.", 20, 512},
	{"glwt-", "gitlab-token", "_-.", 20, 512},
	{"glsoat-", "gitlab-token", "_-.", 20, 512},
	{"glffct-", "gitlab-token", "_-.", 20, 512},
	{"GR1348941", "gitlab-token", "_-", 20, 255},
	{"hf_", "huggingface-token", "", 34, 40},
	{"hvs.", "vault-token", "_-", 24, 255},
	{"hvb.", "vault-token", "_-", 24, 2048},
	{"hvr.", "vault-token", "_-", 24, 255},
	{"hooks.slack.com/services/", "slack-webhook", "/", 40, 80},
	{"npm_", "npm-token", "", 36, 36},
	{"pypi-AgE", "pypi-token", "_-", 50, 1000},
	{"rk_live_", "stripe-key", "", 20, 255},
	{"sk_live_", "stripe-key", "", 20, 255},
	{"sk-ant-", "anthropic-key", "_-", 32, 255},
	{"sk-proj-", "openai-key", "_-", 32, 255},
	{"sk-svcacct-", "openai-key", "_-", 32, 255},
	{"sk-admin-", "openai-key", "_-", 32, 255},
	{"sk-", "openai-key", "", 40, 64},
	{"shpat_", "shopify-token", "", 32, 32},
	{"xoxb-", "slack-token", "-", 20, 255},
	{"xoxp-", "slack-token", "-", 20, 255},
	{"xoxa-", "slack-token", "-", 20, 255},
	{"xoxs-", "slack-token", "-", 20, 255},
	{"xoxe-", "slack-token", "-", 20, 255},
	{"xoxe.xoxb-", "slack-token", "-", 20, 255},
	{"xoxe.xoxp-", "slack-token", "-", 20, 255},
	{"xapp-", "slack-token", "-", 20, 255},
	{"ya29.", "google-oauth-token", "_-.", 40, 2048},
}

// A pairSet is a set of pairs of bytes.
type pairSet [256][256 / 64]uint64

func (s *pairSet) add(first, second byte) { s[first][second/64] |= 1 << (second % 64) }

func (s *pairSet) has(first, second byte) bool { return s[first][second/64]&(1<<(second%64)) != 0 }

// stops holds the pairs at which [nextMatch] has something to do. They are rare, so it passes over most text quickly.
var stops = sync.OnceValue(func() *pairSet {
	set := new(pairSet)
	starts := []string{"eyJ", "--", ":/", `\n`, `\t`, `\r`, "\x1b[", "%0", "%1", "%2", "%3"}
	for _, start := range append(starts, awsSecretNames[:]...) {
		set.add(start[0], start[1])
	}
	for i := range formats {
		set.add(formats[i].prefix[0], formats[i].prefix[1])
	}
	for second := range 256 {
		set.add('~', byte(second))
	}
	return set
})

type match struct {
	kind       string
	start, end int
}

// nextMatch finds the first credential at or after from. Every attempt reads a
// bounded stretch or consumes what it reads, which keeps a scan linear.
func nextMatch(text string, from int) (match, bool) {
	stops := stops()
	afterEscape := from // a word starts here, whatever precedes it
	for i := from; i+2 < len(text); i++ {
		if !stops.has(text[i], text[i+1]) {
			continue
		}
		var m match
		switch text[i] {
		case '\\': // in encoded text an escape ends a word
			i++
			afterEscape = i + 1
		case '%':
			i += 2
			afterEscape = i + 1
		case '\x1b': // a colour code ends in a letter
			i = len(text) - len(strings.TrimLeft(text[i+2:], "0123456789;"))
			afterEscape = i + 1
		case '-':
			m = privateKey(text, i)
		case ':':
			if text[i+2] == '/' {
				m = urlPassword(text, i+3)
			}
		case '~':
			m = azureSecret(text, from, i)
		default:
			if i == afterEscape || !isAlnum(text[i-1]) {
				m = token(text, i)
			}
		}
		if m.kind != "" {
			return m, true
		}
	}
	return match{}, false
}

func token(text string, at int) match {
	rest := text[at:]
	if m := installationToken(text, at); m.kind != "" {
		return m
	}
	for i := range formats {
		f := &formats[i]
		if f.prefix[0] != rest[0] || !strings.HasPrefix(rest, f.prefix) {
			continue
		}
		body := leadingRun(rest[len(f.prefix):], f.extra, f.max+1)
		body = strings.TrimRight(body, ".")
		if len(body) >= f.min && len(body) <= f.max && !isPlaceholder(body) {
			return match{f.kind, at, at + len(f.prefix) + len(body)}
		}
	}
	if strings.HasPrefix(rest, "eyJ") && (at == 0 || !strings.ContainsRune("-_", rune(text[at-1]))) {
		return webToken(text, at)
	}
	return awsSecret(text, at)
}

// installationToken matches the form ghs_APPID_JWT of a GitHub App's token. The length of the
// web token is bounded here, since another attempt can start inside it.
func installationToken(text string, at int) match {
	const prefix, longest = "ghs_", 4096
	rest, ok := strings.CutPrefix(text[at:], prefix)
	if !ok {
		return match{}
	}
	app := leadingRun(rest, "", 32)
	if app == "" || !strings.HasPrefix(rest[len(app):], "_eyJ") {
		return match{}
	}
	if m := webToken(text[:min(at+longest, len(text))], at+len(prefix)+len(app)+1); m.kind != "" {
		return match{"github-token", at, m.end}
	}
	return match{}
}

// azureSecret matches a client secret of Azure AD by the tilde in it: three characters, a digit,
// "Q~" and 31 to 34 more. It starts no earlier than from.
func azureSecret(text string, from, tilde int) match {
	const extra = "_~.-"
	start := tilde - len("abc8Q")
	if start < from || text[tilde-1] != 'Q' || text[tilde-2]-'0' > 9 || len(leadingRun(text[start:], extra, 3)) < 3 {
		return match{}
	}
	body := leadingRun(text[tilde+1:], extra, 36)
	if len(body) == 35 { // it may end a sentence
		body = strings.TrimSuffix(body, ".")
	}
	if len(body) < 31 || len(body) > 34 || isPlaceholder(body) {
		return match{}
	}
	return match{"azure-client-secret", start, tilde + 1 + len(body)}
}

// webToken matches a signed JSON Web Token: two encoded objects and a signature.
func webToken(text string, at int) match {
	end := at
	for part := range 3 {
		body := leadingRun(text[end:], "_-", len(text))
		if len(body) < 10 || part < 2 && !strings.HasPrefix(body, "eyJ") {
			return match{}
		}
		end += len(body)
		if part < 2 {
			if !strings.HasPrefix(text[end:], ".") {
				return match{}
			}
			end++
		}
	}
	return match{"jwt", at, end}
}

var awsSecretNames = [...]string{"aws_secret_access_key", "AWS_SECRET_ACCESS_KEY", "SecretAccessKey"}

// kindByKey returns the kind of a credential that only the key above it marks as one, or "".
func kindByKey(key string, value any) string {
	if text, ok := value.(string); ok && len(text) == 40 && slices.Contains(awsSecretNames[:], key) {
		return awsSecret(key+"="+text, 0).kind
	}
	return ""
}

// privateKeyLines returns how many of the first items are a private key, a line each.
func privateKeyLines(items []any) int {
	if first, _ := items[0].(string); !strings.HasPrefix(first, "-----BEGIN ") || len(first) > 64 {
		return 0
	}
	var lines []string
	for _, item := range items[:min(len(items), 256)] {
		line, _ := item.(string)
		if lines = append(lines, line[:min(len(line), 128)]); len(lines) > 1 && strings.HasPrefix(line, "-----") {
			break
		}
	}
	text := strings.Join(lines, "\n")
	if m := privateKey(text, 0); m.kind != "" {
		return min(strings.Count(text[:m.end], "\n")+1, len(lines))
	}
	return 0
}

// awsSecret matches a secret access key, which has no prefix, by the name before it.
func awsSecret(text string, at int) match {
	for _, name := range awsSecretNames {
		if !strings.HasPrefix(text[at:], name) {
			continue
		}
		start := at + len(name)
		for limit := min(start+16, len(text)); start < limit && strings.IndexByte(" \t=:\"'\\", text[start]) >= 0; {
			start++
		}
		if body := leadingRun(text[start:], "+/", 41); len(body) == 40 && !isPlaceholder(body) {
			return match{"aws-secret-key", start, start + 40}
		}
	}
	return match{}
}

// privateKey matches a PEM block. A block that is cut short ends where its text stops looking like one.
func privateKey(text string, at int) match {
	rest, ok := strings.CutPrefix(text[at:], "-----BEGIN ")
	if !ok {
		return match{}
	}
	label := leadingRun(rest, " ", 40)
	if !strings.Contains(label, "PRIVATE KEY") || !strings.HasPrefix(rest[len(label):], "-----") {
		return match{}
	}
	start := len(text) - len(rest) + len(label) + len("-----")
	// The header alone, as in code that parses keys, is no secret.
	if !hasEncodedRun(text[start:min(start+256, len(text))]) {
		return match{}
	}
	end := start
	for end < len(text) && !strings.HasPrefix(text[end:], "-----") {
		end++
	}
	if footer := "-----END " + label + "-----"; strings.HasPrefix(text[end:], footer) {
		return match{"private-key", at, end + len(footer)}
	}
	return match{"private-key", at, start + len(leadingRun(text[start:end], "+/=\r\n\t\\ :,-", end))}
}

func hasEncodedRun(text string) bool {
	length := 0
	for i := range len(text) {
		if c := text[i]; !isAlnum(c) && c != '+' && c != '/' {
			length = 0
		} else if length++; length == 32 {
			return true
		}
	}
	return false
}

// urlPassword matches the password in "user:password@host", unless it is a stand-in or the host is local.
func urlPassword(text string, at int) match {
	user := leadingRun(text[at:], "._-%+", 128)
	rest, ok := strings.CutPrefix(text[at+len(user):], ":")
	if !ok {
		return match{}
	}
	password := leadingRun(rest, "._-%+~!=^&", 256)
	host, ok := strings.CutPrefix(rest[len(password):], "@")
	host = leadingRun(host, ".-", 255)
	if !ok || len(password) < 8 || password == user || isPlaceholder(password) || !strings.ContainsAny(password, "0123456789") ||
		host == "" || host == "localhost" || strings.HasPrefix(host, "127.") {
		return match{}
	}
	start := len(text) - len(rest)
	return match{"url-password", start, start + len(password)}
}

// isPlaceholder recognises the stand-ins that documentation uses.
func isPlaceholder(body string) bool {
	for _, mark := range [...]string{"EXAMPLE", "example", "xxxxxx", "XXXXXX", "your-", "your_", "YOUR_", "password"} {
		if strings.Contains(body, mark) {
			return true
		}
	}
	return false
}

// leadingRun returns the leading letters, digits and extra characters of text, at most limit of them.
func leadingRun(text, extra string, limit int) string {
	n := 0
	for n < len(text) && n < limit && (isAlnum(text[n]) || strings.IndexByte(extra, text[n]) >= 0) {
		n++
	}
	return text[:n]
}

func isAlnum(c byte) bool { return c|0x20-'a' < 26 || c-'0' < 10 }
