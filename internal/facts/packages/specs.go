package packages

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// An ecosystem is a family of registries that share their names.
type ecosystem struct {
	name string

	// parse reads what a command calls a package. It reports false for what comes from no
	// registry or URL. A name that it cannot read is left empty, which makes the package unknown.
	parse func(spec string) (Package, bool)

	defaults   []string // the ways to spell the default registry
	separators string   // between the sources in one value
}

var (
	npm  = ecosystem{"npm", parseNPM, []string{"https://registry.npmjs.org", "https://registry.npmjs.com", "https://registry.yarnpkg.com"}, ""}
	pypi = ecosystem{"pypi", parsePyPI, []string{"https://pypi.org/simple", "https://pypi.python.org/simple", "pypi", "PyPI"}, " \t\n"}

	golang = ecosystem{"go", parseGo, []string{"https://proxy.golang.org", "https://proxy.golang.org,direct"}, ",|"}
	cargo  = ecosystem{"cargo", parseCrate, []string{"crates-io", "sparse+https://index.crates.io", "https://github.com/rust-lang/crates.io-index"}, ""}
	gem    = ecosystem{"gem", parseGem, []string{"https://rubygems.org"}, ""}
	conda  = ecosystem{"conda", parseConda, []string{"defaults"}, ","}
	mise   = ecosystem{parse: parseMiseTool} // each tool names its own

	apt    = ecosystem{name: "apt", parse: parseDeb}
	dnf    = ecosystem{name: "dnf", parse: parseRPM, separators: ","}
	zypper = ecosystem{name: "zypper", parse: parseRPM}
	apk    = ecosystem{name: "apk", parse: parseAPK}
	pacman = ecosystem{name: "pacman", parse: parsePacman}
	brew   = ecosystem{"brew", parseFormula, []string{"homebrew/core", "homebrew/cask"}, ""}
	snap   = ecosystem{name: "snap", parse: parseSnap}
	winget = ecosystem{"winget", parseWinget, []string{"winget"}, ""}
	choco  = ecosystem{"choco", parseChoco, []string{"chocolatey", "https://community.chocolatey.org/api/v2"}, ";,"}
)

// plainName reports whether name has only letters, digits, "._-" and the further characters.
func plainName(name, further string) bool {
	return name != "" && !strings.ContainsFunc(name, func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && !strings.ContainsRune("._-", r) && !strings.ContainsRune(further, r)
	})
}

// named returns a package, without its name if that is not plain: it may be a pattern or computed.
func named(name, further, version string) Package {
	if !plainName(name, further) {
		name = ""
	}
	return Package{Name: name, Version: version}
}

func isURL(spec string) bool { return strings.Contains(spec, "://") && !isLocal(spec) }

// isSCP reports whether spec has git's form user@host:path.
func isSCP(spec string) bool {
	login, _, ok := strings.Cut(spec, ":")
	user, host, _ := strings.Cut(login, "@")
	return ok && plainName(user, "") && plainName(host, "") && strings.Contains(host, ".")
}

func isLocal(spec string) bool {
	isDrive := len(spec) > 2 && spec[1] == ':' && (spec[2] == '/' || spec[2] == '\\')
	return isDrive || hasAnyPrefix(spec, ".", "/", "~/", "file:", "git+file:")
}

// isFile reports whether spec is a local path, or has one of the endings and cannot be a URL.
func isFile(spec string, endings ...string) bool {
	return isLocal(spec) || !isURL(spec) && !computed(spec) && hasAnySuffix(spec, endings...)
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

func hasAnySuffix(text string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(text, suffix) })
}

// cutAny divides text before the first of the characters.
func cutAny(text, characters string) (before, rest string) {
	if i := strings.IndexAny(text, characters); i >= 0 {
		return text[:i], text[i:]
	}
	return text, ""
}

// exactly drops the operator of a specifier that pins one version, and leaves a range as it is.
func exactly(specifier string) string {
	if version := strings.TrimLeft(specifier, "="); !strings.ContainsAny(version, ",|") {
		return version
	}
	return specifier
}

// cutVersion divides name@version, where the name may start with a scope.
func cutVersion(spec string) (name, version string) {
	if i := strings.IndexByte(spec[min(1, len(spec)):], '@'); i >= 0 {
		return spec[:i+1], spec[i+2:]
	}
	return spec, ""
}

func isNPMName(name string) bool {
	if scope, rest, ok := strings.Cut(name, "/"); ok {
		return strings.HasPrefix(scope, "@") && plainName(scope[1:], "~") && plainName(rest, "~")
	}
	return plainName(name, "~")
}

func parseNPM(spec string) (Package, bool) {
	var p Package
	spec = strings.TrimSpace(spec)
	if name, version := cutVersion(spec); isNPMName(name) && !isSCP(spec) {
		p.Name, spec = name, version
		if version == "" {
			return p, !isFile(name, ".tgz", ".tar.gz", ".tar")
		}
	}
	switch {
	case hasAnyPrefix(spec, "npm:", "jsr:"): // an alias, or Deno's form, which may go on to a file in the package
		name, version := cutVersion(strings.TrimPrefix(spec[len("npm:"):], "/"))
		parts := strings.SplitN(name, "/", 3)
		if name = parts[0]; strings.HasPrefix(name, "@") && len(parts) > 1 {
			name += "/" + parts[1]
		}
		if version == "" && p.Name != "" && isRange(name) {
			name, version = p.Name, name // Yarn's a@npm:1.2
		}
		p = named(name, "@/~", "")
		p.Ecosystem = spec[:len("npm")]
		p.Version, _, _ = strings.Cut(version, "/")
	case isLocal(spec) || hasAnyPrefix(spec, "link:", "workspace:", "portal:"):
		return p, false
	case isURL(spec) || isSCP(spec):
		p.Source, p.Version, _ = strings.Cut(spec, "#")
	case isFile(spec, ".tgz", ".tar.gz", ".tar"):
		return p, false
	case strings.Contains(spec, "/") && !computed(spec) && spec[0] != '@' || strings.HasPrefix(spec, "gist:"):
		spec, p.Version, _ = strings.Cut(spec, "#")
		p.Source = hostedRepository(spec)
		return p, p.Source != ""
	case p.Name != "":
		p.Version = spec
	}
	return p, true
}

func isRange(text string) bool {
	return text != "" && (strings.Trim(text, "0123456789.") == "" || strings.IndexAny(text, "^~<>=*") == 0)
}

// hostedRepository returns the URL of user/repo or gitlab:user/repo, or "" for a longer path, which is local.
func hostedRepository(spec string) string {
	host, repository, ok := strings.Cut(spec, ":")
	switch {
	case !ok && (strings.Count(spec, "/") > 1 || strings.HasSuffix(spec, "/")):
		return ""
	case !ok:
		return "https://github.com/" + spec
	case host == "github" || host == "gitlab":
		return "https://" + host + ".com/" + repository
	case host == "bitbucket":
		return "https://bitbucket.org/" + repository
	case host == "gist":
		return "https://gist.github.com/" + repository
	}
	return spec
}

// initializer returns the package that "npm create spec" runs.
func initializer(spec string) string {
	name, version := cutVersion(spec)
	scope, rest, scoped := strings.Cut(name, "/")
	switch {
	case isLocal(spec) || isSCP(spec):
		return spec
	case strings.HasPrefix(name, "@") && !scoped:
		name += "/create"
	case !isNPMName(name):
		return spec
	case scoped:
		name = scope + "/create-" + rest
	default:
		name = "create-" + name
	}
	return strings.TrimSuffix(name+"@"+version, "@")
}

func parsePyPI(spec string) (Package, bool) {
	spec = strings.TrimSpace(spec)
	name, rest := cutAny(spec, "[=<>!~@;( \t")
	if isLocal(spec) {
		return Package{}, false
	}
	if isURL(name) || isSCP(spec) {
		url, fragment, _ := strings.Cut(spec, "#")
		_, egg, _ := strings.Cut(fragment, "egg=")
		if file := path.Base(url); egg == "" && strings.HasSuffix(file, ".whl") {
			egg, _, _ = strings.Cut(file, "-")
		}
		egg, _ = cutAny(egg, "&[=")
		p := named(normalPyPI(egg), "", "")
		p.Source = url
		return p, true
	}
	if isFile(name, ".whl", ".tar.gz", ".tgz", ".tar.bz2", ".zip", ".py") || strings.ContainsAny(name, `/\`) && !computed(name) {
		return Package{}, false
	}
	if rest = strings.TrimSpace(rest); strings.HasPrefix(rest, "[") {
		_, rest, _ = strings.Cut(rest, "]")
	}
	rest, _, _ = strings.Cut(rest, ";")
	rest, at := strings.CutPrefix(strings.TrimSpace(rest), "@")
	p := named(normalPyPI(name), "", "")
	switch rest = strings.TrimSpace(rest); {
	case at && isLocal(rest):
		return p, false
	case at && (isURL(rest) || isSCP(rest)):
		p.Source = rest
	case computed(rest):
		p.Version = exactly(rest)
	default:
		p.Version = exactly(strings.Trim(strings.ReplaceAll(rest, " ", ""), "()"))
	}
	return p, true
}

// normalPyPI spells a name as PEP 503 does.
func normalPyPI(name string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return r == '-' || r == '_' || r == '.' }), "-")
}

// splitRequirements divides "a,b[x,y]>=1,<2" at the commas that start another package.
func splitRequirements(text string) (specs []string) {
	start, inExtras := 0, false
	for i, r := range text {
		switch {
		case r == '[' || r == ']':
			inExtras = r == '['
		case r == ',' && !inExtras && strings.IndexAny(strings.TrimSpace(text[i+1:]), "<>=!~") != 0:
			specs, start = append(specs, text[start:i]), i+1
		}
	}
	return append(specs, text[start:])
}

func parseConda(spec string) (Package, bool) {
	channel, rest, ok := strings.Cut(spec, "::")
	if !ok {
		channel, rest = "", spec
	}
	if isURL(rest) {
		return Package{Source: spec}, true
	}
	name, version := cutAny(rest, "[=<>!~ ")
	p := named(strings.ToLower(name), "", exactly(strings.TrimSpace(version)))
	if p.Source = channel; strings.HasPrefix(version, "[") { // it may name a channel or a URL
		p.Source = unknownValue
	}
	return p, !isFile(spec, ".conda", ".tar.bz2")
}

func parseGo(spec string) (Package, bool) {
	name, version, _ := strings.Cut(spec, "@")
	host, _, nested := strings.Cut(name, "/")
	isSource := strings.HasSuffix(spec, ".go") && !nested
	if isLocal(spec) || isSource || version == "none" || !strings.Contains(host, ".") && !computed(host) {
		return Package{}, false
	}
	return named(strings.TrimSuffix(strings.TrimSuffix(name, "/..."), "/"), "/~+", version), true
}

func parseCrate(spec string) (Package, bool) {
	name, version, _ := strings.Cut(spec, "@")
	return named(strings.ToLower(name), "", version), !isLocal(spec)
}

func parseGem(spec string) (Package, bool) {
	if isURL(spec) {
		return Package{Source: spec}, true
	}
	name, version, _ := strings.Cut(spec, ":")
	return named(name, "", version), !isFile(spec, ".gem")
}

// parseMiseTool reads a tool that mise takes from another ecosystem, as in npm:prettier@3.
func parseMiseTool(spec string) (p Package, ok bool) {
	backend, rest, _ := strings.Cut(spec, ":")
	switch backend {
	case "npm":
		p, ok = parseNPM(rest)
	case "pipx":
		backend = "pypi"
		if p, ok = parsePyPI(rest); !ok && !isLocal(rest) {
			p, ok = Package{Source: hostedRepository(rest)}, true
		}
	case "go":
		p, ok = parseGo(rest)
	case "cargo":
		p, ok = parseCrate(rest)
	case "gem":
		name, version := cutVersion(rest)
		p, ok = named(name, "", version), true
	default:
		return p, computed(backend) && !strings.Contains(backend, "@")
	}
	p.Ecosystem = cmp.Or(p.Ecosystem, backend)
	return p, ok
}
