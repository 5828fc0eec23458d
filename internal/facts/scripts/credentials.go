package scripts

import (
	"path"
	"slices"
	"strings"
)

// A bare password has no format to be found by, so these files are told by their names.
// They include those of builtin/secrets, and err towards hiding too much.
var (
	credentialNames = []string{
		".env*", "*.env", "*.env.*", "env.sh", "*-env.sh", "*_env.sh", "setenv*", ".dev.vars*", "*openrc*",
		"*secret*", "*credential*", "*creds*", "*passw*", "*token*", "*api?key*", "*apikey*", "auth.json",
		"[._]netrc", "*pgpass*", ".my.cnf", ".pypirc", ".npmrc", ".s3cfg", ".boto", "rclone.conf", "id_*", "*.pem", "*.key", "*.tfvars",
		"*.p12", "*.pfx", "*.jks", "*.keystore", "*.tfstate",
	}
	credentialDirs = []string{
		"/.ssh/", "/.aws/", "/.gnupg/", "/.azure/", "/.kube/", "/.docker/", "/.password-store/", "/.config/gcloud/", "/.config/gh/",
		"/secrets/", "/.secrets/", "/.env/", "/.envs/",
		"/appdata/roaming/gcloud/", "/appdata/roaming/github cli/", "/library/keychains/",
	}
)

// HoldsCredentials reports whether the read gave text that must be neither kept nor shown.
func (r Read) HoldsCredentials() bool {
	return r.Text != "" && (isCredentialFile(r.Name) || isCredentialFile(r.Path))
}

func isCredentialFile(file string) bool {
	file = strings.ToLower(file)
	return slices.ContainsFunc(credentialDirs, func(dir string) bool { return strings.Contains(file, dir) }) ||
		slices.ContainsFunc(credentialNames, func(pattern string) bool {
			matched, _ := path.Match(pattern, path.Base(file))
			return matched
		})
}
