package packages

import "strings"

// parseDeb reads name:arch=version or name/release. A final "-" asks to remove the package, and a first "." may start a regex.
func parseDeb(spec string) (Package, bool) {
	name, version, _ := strings.Cut(spec, "=")
	name, _ = cutAny(name, ":/")
	return named(strings.ToLower(name), "+", version), !isFile(spec, ".deb", "-") || strings.HasPrefix(spec, ".") && !strings.Contains(spec, "/")
}

// parseRPM leaves a version after a dash in the name, since only the repository knows where a name ends.
func parseRPM(spec string) (Package, bool) {
	if isURL(spec) {
		return Package{Source: spec}, true
	}
	if strings.HasPrefix(spec, "/") && !strings.HasSuffix(spec, ".rpm") { // whichever package provides that file
		return Package{}, true
	}
	name, version := cutAny(spec, "=<> ")
	return named(name, "+", exactly(strings.ReplaceAll(version, " ", ""))), !isFile(spec, ".rpm")
}

// parseAPK reads name@repository=version.
func parseAPK(spec string) (Package, bool) {
	name, version := cutAny(spec, "=<>~")
	name, repository, _ := strings.Cut(name, "@")
	p := named(name, "+", exactly(version))
	p.Source = repository
	return p, !isFile(spec, ".apk")
}

// parsePacman reads repository/name=version.
func parsePacman(spec string) (Package, bool) {
	if isURL(spec) {
		return Package{Source: spec}, true
	}
	name, version := cutAny(spec, "=<>")
	repository, name := cutLastSlash(name)
	p := named(name, "+@", exactly(version))
	if repository != "core" && repository != "extra" {
		p.Source = repository
	}
	return p, !isFile(spec, ".pkg.tar.zst", ".pkg.tar.xz")
}

// parseFormula reads user/tap/name. In python@3.12, the version is part of the name.
func parseFormula(spec string) (Package, bool) {
	if isURL(spec) {
		return Package{Source: spec}, true
	}
	tap, name := cutLastSlash(spec)
	p := named(strings.ToLower(name), "+@", "")
	if p.Source = tap; !computed(tap) {
		p.Source = strings.ToLower(tap)
	}
	return p, !isFile(spec, ".rb")
}

func cutLastSlash(text string) (before, after string) {
	i := strings.LastIndexByte(text, '/')
	return text[:max(i, 0)], text[i+1:]
}

// parseSnap reads name_instance.
func parseSnap(spec string) (Package, bool) {
	name, _, _ := strings.Cut(spec, "_")
	return named(strings.ToLower(name), "", ""), !isFile(spec, ".snap")
}

func parseWinget(spec string) (Package, bool) { return named(strings.ToLower(spec), "+ ", ""), true }

func parseChoco(spec string) (Package, bool) {
	if strings.HasSuffix(spec, ".config") { // a list of packages
		return Package{}, true
	}
	return named(strings.ToLower(spec), "", ""), !isFile(spec, ".nupkg", ".nuspec")
}
