package explain

import "github.com/celgate/celgate/internal/facts"

// addOrigins adds what conditions cannot see: each fact's line in its script, and each command's declaration.
func (r *Report) addOrigins(all *facts.Facts) {
	// A list that fails is not in the report.
	commands, _ := all.Commands()
	for i, item := range r.Facts["commands"] {
		item["line"], item["declaration"] = commands[i].Line, commands[i].Declaration()
	}
	files, _ := all.Files()
	for i, item := range r.Facts["files"] {
		item["line"] = files[i].Line
	}
	urls, _ := all.URLs()
	for i, item := range r.Facts["urls"] {
		item["line"] = urls[i].Line
	}
	packages, _ := all.Packages()
	for i, item := range r.Facts["packages"] {
		item["line"] = packages[i].Line
	}
	pushes, _ := all.Pushes()
	for i, item := range r.Facts["pushes"] {
		item["line"] = pushes[i].Line
	}
}
