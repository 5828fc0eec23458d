package secrets

import (
	"slices"
	"strings"
)

// What the name of a setting says of its value. These err towards taking it for a secret.
var (
	secretParts = []string{"KEY", "SECRET", "TOKEN", "PASS", "CRED", "PRIVATE", "SALT", "PEPPER", "SIGN", "CERT", "COOKIE", "SESSION", "BEARER",
		"WEBHOOK", "CONN", "LICEN", "MNEMONIC", "SEED", "PHRASE", "ACCOUNT", "HEADER", "PROXY", "AUTH", "JWT", "HMAC", "CRYPT", "HASH"}
	secretWords = []string{"PW", "PWD", "PAT", "SK", "PK", "PSK", "PIN", "DSN", "PEM", "SAS", "OTP", "TOTP", "JSON", "B64", "BASE64", "API", "DB", "DATABASE"}

	// An address may hold a password, unless a word says that it is a web site's.
	addressWords = []string{"URL", "URI", "URLS"}
	siteWords    = []string{"BASE", "API", "APP", "SITE", "PUBLIC", "FRONTEND", "BACKEND", "WEB", "REDIRECT", "CALLBACK"}

	// A name that ends in one of these is no secret, whatever else it says, as in AUTH_PORT.
	plainWords = []string{"PORT", "HOST", "HOSTNAME", "DOMAIN", "ORIGIN", "ORIGINS", "ENDPOINT", "REGION", "BUCKET", "ENV", "ENVIRONMENT", "MODE", "MODEL",
		"PROVIDER", "DRIVER", "DEBUG", "LEVEL", "VERSION", "TIMEOUT", "TTL", "LIMIT", "ENABLE", "ENABLED", "DISABLE", "DISABLED",
		"NAME", "DIR", "PATH", "LOCALE", "TIMEZONE"}
)

// InName reports whether a setting with this whole name may well hold a secret.
func InName(name string) bool {
	if name == "PWD" || name == "OLDPWD" {
		return false
	}
	name = strings.ToUpper(name)
	last := lastWord(name)
	switch {
	case slices.Contains(plainWords, last):
		return false
	case slices.Contains(addressWords, last) && !isSite(name):
		return true
	}
	return slices.Contains(secretWords, last) || hasSecretPart(name)
}

// IsPlainName reports whether a part of a name is known to be that of an ordinary setting.
// STRIPE is not, since the name may go on as STRIPE_KEY.
func IsPlainName(part string) bool {
	part = strings.ToUpper(part)
	last := lastWord(part)
	return !hasSecretPart(part) && (slices.Contains(plainWords, last) || slices.Contains(addressWords, last) && isSite(part))
}

func lastWord(name string) string { return name[strings.LastIndexByte(name, '_')+1:] }

func hasSecretPart(name string) bool {
	return slices.ContainsFunc(secretParts, func(part string) bool { return strings.Contains(name, part) })
}

func isSite(name string) bool {
	words := strings.Split(name, "_")
	return len(words) > 1 && slices.Contains(siteWords, words[len(words)-2])
}
