//go:build linux

package programs

import "strings"

// Only the programs in plainHelp and helpSources are ever run. Add one only if
// asking it, and each of its listed subcommands, for help does nothing else.

// plainHelp are the programs that explain all their options after --help.
var plainHelp = strings.Fields(`
	sudo su runuser env setsid setpriv timeout nice ionice stdbuf time taskset chroot flock script watch strace ltrace
	unshare nsenter xargs
	tee touch mkdir truncate fallocate patch chmod chown setfacl cp install ln mv tar gzip rm rmdir shred nano
	wipefs blkdiscard pkill wget rsync skopeo crane
	psql pg_dump pg_dumpall pg_restore dropdb createdb pg_isready mysql mysqldump mysqladmin redis-cli
	gofmt goimports clang-format autopep8 golangci-lint prettier eslint biome markdownlint ruff black isort pytest shfmt shellcheck
	cat head tail sort uniq shuf cut paste join nl od fold split iconv diff base64 grep rg sed date mktemp make
	ls stat du tree file tr seq uname wc cmp comm tac df id pgrep base32 column diff3 expand fmt hexdump md5sum pr sdiff strings`)

// A helpSource says how to get the help of a program for which --help is not enough.
type helpSource struct {
	flag    string   // what asks for help, if not --help
	also    []string // command lines that explain more of its options
	needs   string   // text that the help lacks in versions that are too old to compare
	without []string // subcommands that are not asked
	partial bool     // its help leaves out many options, so only those that it shows are compared

	namesOnly bool // its help does not show which options take a value
}

var helpSources = map[string]helpSource{
	"curl":    {flag: "--help all", needs: "--url-query"},
	"xz":      {flag: "--long-help"},
	"zstd":    {flag: "-H"},
	"zip":     {flag: "-h2", partial: true},
	"sqlite3": {flag: "-help"},
	"vi":      {needs: "VIM"},
	"tsc":     {flag: "--help --all", namesOnly: true},
	"rclone":  {also: []string{"rclone help flags"}},
	"gofumpt": {namesOnly: true},
	"git":     {flag: "-h", partial: true, without: []string{"lfs", "filter-repo"}},
	"jq":      {partial: true},
	"gh":      {partial: true},

	// Their options change from release to release, and subcommands share lists of them.
	"pip": {partial: true}, "uv": {partial: true}, "uvx": {partial: true},
	"pipx": {partial: true}, "poetry": {partial: true}, "pdm": {partial: true},

	// OpenSSH has no option for help, and prints its usage after one that it does not know.
	"ssh":  {flag: "-?"},
	"scp":  {flag: "-?"},
	"sftp": {flag: "-?"},

	// Compose and Buildx are plugins. The entry of docker-compose is that of docker compose.
	"docker":         {needs: "Common Commands", without: []string{"compose", "buildx"}},
	"docker-compose": {needs: "--all-resources"},
	"kubectl":        {also: []string{"kubectl options", "kubectl get --help", "kubectl delete --help", "kubectl apply --help", "kubectl patch --help", "kubectl scale --help"}},
	"helm":           {also: []string{"helm upgrade --help"}},
}

// helpExceptions are the options, by command, on which the table rightly differs from the help.
var helpExceptions = map[string]string{
	// Only on BSD and macOS.
	"cp": "c X", "rm": "P x", "touch": "A", "time": "l", "sed": "I", "base64": "D i input o output",
	"comm": "i", "cut": "w", "df": "g m", "du": "A g", "file": "I", "stat": "F l n q r s x",

	// Only in newer or older versions than Debian 12's.
	"curl": "variable", "timeout": "f p", "wc": "total",
	"biome check": "apply apply-unsafe", "biome lint": "apply apply-unsafe",

	// Accepted, though the help does not say so.
	"flock": "e nb wait", "gzip": "2 3 4 5 6 7 8 to-stdout", "xz": "1 2 3 4 5 6 7 8 to-stdout", "pkill": "9",
	"pytest": "junitxml", "sqlite3": "noheader", "od": "e",
	"diff":       "L new-line-format old-line-format unchanged-line-format",
	"docker run": "net", "docker container run": "net",
	"docker-compose exec": "i interactive t tty no-TTY", "docker-compose run": "t tty no-TTY",

	// The value is optional, though the help does not say so.
	"mktemp": "tmpdir", "strace": "x",

	// Options of another program that shares the entry.
	"head": "f F follow pid r retry s sleep-interval", "expand": "a all",
	"vi": "headless", "biome format": "apply apply-unsafe only skip unsafe",
	"docker build": buildx, "docker image build": buildx,

	// Names that only rules and behaviors use.
	"scp": "recursive", "zstd": "recursive",

	// Read on purpose as git reads them: the name is the value of --get, and the limits count only if attached.
	"git config": "get get-all get-regexp", "git rev-list": "max-parents min-parents",

	"ls":    "@ O P e p",                                             // BSD's, and one that the help spells as --indicator-style=slash
	"rg":    ". d hostname-bin maxdepth sort-files stop-on-nonmatch", // newer ones, and older names
	"chmod": "H L P r s t w x X",                                     // BSD's, and modes such as -x
	"env":   "P a argv0",                                             // BSD's, and a newer one
	"xargs": "J R S max-lines",                                       // BSD's, and one whose value is optional

	// The help misstates the values of the first three. -n starts -nv and -nc, and the download behavior uses the rest.
	"wget": "backups hsts-file max-redirect n output output-dir",
}

const buildx = "build-context cache-to load o output progress push secret ssh"

// tableFaults are the options on which the table is wrong. Correct the entry, and remove the line.
var tableFaults = map[string]string{
	"git am": "s", "git cherry-pick": "s", "git revert": "s", "od": "n s",
}
