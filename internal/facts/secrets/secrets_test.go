package secrets

import (
	"reflect"
	"slices"
	"strings"
	"testing"
)

// filler is n characters that look random. Tokens are put together here so that scanners pass over this file.
func filler(n int) string { return strings.Repeat("Q3EGRZ7TXW4BN6PL", n/16+1)[:n] }

func samples() map[string]string {
	all := map[string]string{
		"-----BEGIN RSA " + "PRIVATE KEY-----\n" + filler(64) + "\n-----END RSA PRIVATE KEY-----": "private-key",
		"eyJ" + filler(20) + ".eyJ" + filler(20) + "." + filler(20):                               "jwt",
	}
	all["ghs_"+"1234567_eyJ"+filler(20)+".eyJ"+filler(120)+"."+filler(170)+"-_"+filler(170)] = "github-token"
	all["a.c8Q"+"~"+filler(16)+"~_-."+filler(14)] = "azure-client-secret"
	all["xyz7Q"+"~"+filler(31)] = "azure-client-secret"
	for _, prefix := range []string{"glrt-", "gldt-", "glcbt-64_"} {
		all[prefix+filler(20)] = "gitlab-token"
	}
	all["ABSK"+"QmVkcm9ja0FQSUtleS"+filler(109)+"="] = "aws-bedrock-key"
	all["xoxe-"+"1-"+filler(146)], all["xoxe."+"xoxp-1-"+filler(164)] = "slack-token", "slack-token"
	all["hvb."+filler(300)] = "vault-token"
	for _, f := range formats {
		all[f.prefix+filler(f.min)] = f.kind
	}
	return all
}

func TestEveryFormatIsFoundAndMasked(t *testing.T) {
	for token, kind := range samples() {
		for _, around := range []string{"%s", "key=%s;", `"%s"`, `a\n%s b`, "a%20%s&b", "é %s", "\x1b[01;31m%s\x1b[0m"} {
			text, want := strings.Replace(around, "%s", token, 1), strings.Replace(around, "%s", "[REDACTED:"+kind+"]", 1)
			if got := Redact(text); got != want || !slices.Equal(Find(text), []string{kind}) {
				t.Errorf("%q: found %q, and masked it as %q", text, Find(text), got)
			}
		}
	}
	for text, want := range map[string]string{
		"aws_secret_access_key = " + filler(40):                      "aws_secret_access_key = [REDACTED:aws-secret-key]",
		"postgres://app:" + filler(12) + "@db.example/a":             "postgres://app:[REDACTED:url-password]@db.example/a",
		"-----BEGIN " + "PRIVATE KEY-----\n" + filler(64) + "\n... ": "[REDACTED:private-key]... ",
	} {
		if got := Redact(text); got != want {
			t.Errorf("%q: got %q", text, got)
		}
	}
}

func TestCredentialsAcrossValues(t *testing.T) {
	value := map[string]any{
		"SecretAccessKey": filler(40), "sha": filler(40),
		"lines": []any{"a", "-----BEGIN " + "PRIVATE KEY-----", filler(64), "-----END PRIVATE KEY-----", "b"},
	}
	key := mask("private-key")
	want := map[string]any{"SecretAccessKey": mask("aws-secret-key"), "sha": filler(40), "lines": []any{"a", key, key, key, "b"}}
	if got := Redact(value); !reflect.DeepEqual(got, want) || !slices.Equal(Find(value), []string{"aws-secret-key", "private-key"}) {
		t.Errorf("got %v, and found %q", got, Find(value))
	}
}

func TestLookalikesAreLeft(t *testing.T) {
	for _, text := range []string{
		"AKIAIOSFODNN7EXAMPLE", "ghp_" + strings.Repeat("x", 36), "task-" + filler(48), "sk-learn", "HEAD~" + filler(32), "abc8Q~" + filler(30), "abc8Q~" + filler(35), "ghs_1_eyJ",
		"AKIA" + filler(15),
		"3f786850e387550fdab836ed7e6dc881de23001b", "postgres://app:password@localhost/a", "https://a.example:8080/b@c",
		`if line == "-----BEGIN PRIVATE KEY-----" {`, "-----BEGIN CERTIFICATE-----\n" + filler(64),
	} {
		if kinds := Find(text); len(kinds) > 0 {
			t.Errorf("%q: found %q", text, kinds)
		}
	}
}

func TestRedactKeepsShapeAndOriginal(t *testing.T) {
	one, two, mask := "AKIA"+filler(16), "ASIA"+filler(16), "[REDACTED:aws-access-key]"
	build := func() any { return map[string]any{"list": []any{1.5, nil, one}, one: true, two: false} }
	value := build()
	want := map[string]any{"list": []any{1.5, nil, mask}, mask: true, mask + "#2": false}
	if got := Redact(value); !reflect.DeepEqual(got, want) || !reflect.DeepEqual(value, build()) {
		t.Errorf("got %v, and left %v", got, value)
	}
}

// Text changes exactly when something is found, and no text hides a token on the next line.
func FuzzRedact(f *testing.F) {
	for token := range samples() {
		f.Add(token)
	}
	f.Add("a://b:" + filler(9) + "@c.d SecretAccessKey: " + filler(40))
	f.Fuzz(func(t *testing.T, text string) {
		if changed := Redact(text) != text; changed != (len(Find(text)) > 0) {
			t.Errorf("changed = %v, but found %q", changed, Find(text))
		}
		token := "npm_" + filler(36)
		if got, _ := Redact(text + "\n" + token).(string); strings.HasSuffix(got, token) {
			t.Errorf("got %q", got)
		}
	})
}
