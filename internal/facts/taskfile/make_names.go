package taskfile

import (
	"strings"
)

// names splits a value into the file names that any of its variants holds.
func (m *maker) names(value string) (names []string) {
	for word := range strings.FieldsSeq(value) {
		for _, variant := range m.variants(word) {
			for name := range strings.FieldsSeq(variant) {
				for len(name) > 2 && strings.HasPrefix(name, "./") {
					name = strings.TrimLeft(name[2:], "/")
				}
				if m.spend(0) && m.pattern(name) != "" {
					names = append(names, name)
				}
			}
		}
	}
	return names
}

// plainFind matches a find whose results start with its directory and end with the suffix of -name.
var plainFind = lazyRegexp(`^\$\(find ([\w./][\w./-]*)((?: [\w./][\w./-]*)*)(?: -type f| -m..depth \d+| -name ['"]\*(\.\w+)['"]|` +
	` (?:-not|!) -(?:path|name) [\w'"*./-]+)*(?: 2> ?/dev/null)?(?: \| sort| \| grep -v [\w'"./-]+)*\)$`)

// pattern returns a file name with * for each part that is not known.
func (m *maker) pattern(name string) string {
	if from, to := strings.IndexByte(name, '['), strings.LastIndexByte(name, ']'); from >= 0 && from < to {
		name = name[:from] + "*" + name[to+1:]
	}
	name = strings.ReplaceAll(name, "?", "*")
	return m.mapHoles(name, func(h hole, mark string) string {
		if h.unset || mark == perhaps || !m.spend(4*len(h.text)) {
			return ""
		}
		found := plainFind().FindStringSubmatch(h.text)
		if found == nil {
			return "*"
		}
		// Make drops a leading ./ from a name.
		if dir := strings.TrimPrefix(found[1], "./"); found[2] == "" && !strings.HasPrefix(dir, ".") && strings.HasPrefix(name, mark) {
			return dir + "*" + found[3]
		}
		return "*" + found[3]
	})
}

// overlap reports whether one name may fit both patterns. It compares only their ends.
func overlap(a, b string) bool {
	ends := func(s string) (string, string) {
		return s[:strings.IndexByte(s, '*')], s[strings.LastIndexByte(s, '*')+1:]
	}
	if !strings.Contains(a, "*") {
		if a, b = b, a; !strings.Contains(a, "*") {
			return a == b
		}
	}
	prefix, suffix := ends(a)
	if !strings.Contains(b, "*") {
		return strings.HasPrefix(b, prefix) && strings.HasSuffix(b, suffix)
	}
	start, end := ends(b)
	return (strings.HasPrefix(start, prefix) || strings.HasPrefix(prefix, start)) &&
		(strings.HasSuffix(end, suffix) || strings.HasSuffix(suffix, end))
}

// mayMatch reports whether a rule's target may be the file that pattern describes.
func (m *maker) mayMatch(target, pattern string) bool {
	return m.spend(len(target)+len(pattern)) && overlap(strings.Replace(m.pattern(target), "%", "*", 1), pattern)
}
