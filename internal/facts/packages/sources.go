package packages

import (
	"slices"
	"strings"
)

// maxSources is how many sources of one command are listed. An unknown one stands for the rest.
const maxSources = 16

// resolve lists each package once for every source that it may come from. A source that
// no package takes is listed without a name, since dependencies may come from it.
func (r *request) resolve() {
	sources, scopes := r.sources(), r.scopedRegistries()
	unsure := !r.command.HasWholeEnv() || r.hasOtherSettings()
	used := map[string]bool{"": true}
	emit := func(p Package, source string) {
		shown, known := r.ecosystem.showSource(source)
		used[shown] = true
		p.Source, p.Origin, p.Unknown = shown, r.command.Origin, p.Unknown || unsure || !known
		r.list.add(p)
	}
	for _, p := range r.found {
		if r.list.full() {
			return
		}
		scope, _, _ := strings.Cut(p.Name, "/")
		i := slices.IndexFunc(scopes, func(s scopedRegistry) bool { return s.scope == scope })
		switch {
		case p.Source != "":
			emit(p, p.Source)
		case i >= 0:
			emit(p, scopes[i].url)
		default:
			for _, source := range sources {
				emit(p, source)
			}
		}
	}
	for _, s := range scopes {
		sources = append(sources, s.url)
	}
	for _, source := range append(sources, r.told...) {
		if shown, _ := r.ecosystem.showSource(source); !used[shown] {
			emit(Package{Ecosystem: r.ecosystem.name}, source)
		}
	}
	if unsure && len(r.found) == 0 {
		emit(Package{Ecosystem: r.ecosystem.name}, "")
	}
}

// sources returns the registries that the request may use, where "" is the default.
func (r *request) sources() []string {
	var sources []string
	add := func(values []string) {
		for _, value := range values {
			sources = append(sources, r.ecosystem.splitSources(value)...)
		}
	}
	if add(r.values(r.manager.registry...)); len(sources) == 0 {
		add(r.values(r.manager.registryVariables...))
	}
	if len(sources) == 0 {
		sources = []string{""}
	}
	add(r.values(r.manager.extra...))
	for _, o := range r.Options {
		mayNameSource := !o.Listed && containsAny(o.Name, "registry", "index", "source", "repo", "mirror") && !strings.HasSuffix(o.Name, scopeSuffix)
		if mayNameSource && isURL(o.Value) {
			sources = append(sources, o.Value)
		}
	}
	if len(sources) > maxSources {
		sources = append(sources[:maxSources], unknownValue)
	}
	for i, source := range sources {
		if r.ecosystem == &cargo && plainName(source, "") {
			if index := r.values("$CARGO_REGISTRIES_" + strings.ToUpper(strings.ReplaceAll(source, "-", "_")) + "_INDEX"); len(index) > 0 {
				sources[i] = index[0]
			}
		}
	}
	return sources
}

// hasOtherSettings reports whether the request is given settings that may name a registry.
func (r *request) hasOtherSettings() bool {
	return len(r.values(r.manager.settings...)) > 0 || slices.ContainsFunc(r.values(r.manager.setting...), func(value string) bool {
		value = strings.ToLower(value)
		return computed(value) || !strings.Contains(value, "=") || containsAny(value, "dir::etc", "source", "registr", "url", "repo", "mirror", "patch")
	})
}

// A scopedRegistry serves the npm packages of one scope, such as @corp.
type scopedRegistry struct{ scope, url string }

const scopeSuffix = ":registry"

// scopedRegistries returns those of --@corp:registry=URL and npm_config_@corp:registry, the one in force first.
func (r *request) scopedRegistries() (all []scopedRegistry) {
	if r.ecosystem != &npm {
		return nil
	}
	add := func(key, url string) {
		if at := strings.IndexByte(key, '@'); at >= 0 && strings.HasSuffix(key, scopeSuffix) && len(all) <= maxSources {
			if len(all) == maxSources || len(url) > maxValue {
				url = unknownValue
			}
			all = append(all, scopedRegistry{strings.TrimSuffix(key[at:], scopeSuffix), url})
		}
	}
	for _, o := range slices.Backward(r.Options) {
		add(o.Name, o.Value)
	}
	for _, key := range r.variables {
		add(strings.ToLower(key), r.command.Env[key])
	}
	return all
}

// splitSources returns the sources in the value of an option or variable. A directory is none.
func (e *ecosystem) splitSources(value string) (sources []string) {
	if computed(value) || slices.Contains(e.defaults, value) {
		return []string{value}
	}
	for source := range strings.FieldsFuncSeq(value, func(r rune) bool { return strings.ContainsRune(e.separators, r) }) {
		if name, url, ok := strings.Cut(source, "="); ok && plainName(name, "") { // as in uv's --index corp=URL
			source = url
		}
		if !isLocal(source) && (e != &golang || source != "off") {
			sources = append(sources, source)
		}
	}
	return sources
}

// showSource returns a source as a policy sees it, and whether it is known. It drops the
// credentials of a web address, which are secret and could make it start like another.
func (e *ecosystem) showSource(source string) (shown string, known bool) {
	known = !computed(source)
	if scheme, rest, ok := strings.Cut(source, "://"); ok && plainName(scheme, "+") {
		end := strings.IndexAny(rest+"/", "/?#")
		host := rest[:end]
		if strings.Contains(host, `\`) { // clients disagree on where such a host ends
			return source, false
		}
		if scheme = strings.ToLower(scheme); strings.Contains(scheme, "http") {
			host = host[strings.LastIndexByte(host, '@')+1:]
		}
		if !computed(host) {
			host = strings.ToLower(host)
		}
		source = scheme + "://" + host + rest[end:]
	}
	if slices.Contains(e.defaults, strings.TrimRight(source, "/")) {
		return "", known
	}
	return source, known
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}
