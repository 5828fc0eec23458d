//go:build unix

package facts

import "testing"

func TestWhatPackageManagersTouch(t *testing.T) {
	for command, want := range map[string]string{
		"mise exec node@20 -- rm a":             "delete /w/a",
		"mise x node@20 python -- rm a":         "delete /w/a",
		"mise exec node@20 -c 'rm a'":           "delete /w/a",
		"asdf exec rm a; pyenv exec rm b":       "delete /w/a, delete /w/b",
		"bundle exec rm a":                      "delete /w/a",
		"uv run --with-requirements r.txt rm a": "read /w/r.txt, delete /w/a",
		"uv tool run --from b rm a":             "delete /w/a",
		"poetry -C app run rm a":                "delete /w/app/a",
		"npm exec --dry-run -- rm -r ~":         "delete+ /h",
		"pnpm exec -c 'rm a'":                   "delete /w/a",
		"bun x rimraf a":                        "delete+ /w/a",
		"bun exec 'rm a'":                       "delete /w/a",
		`bun -e 'fs.unlinkSync("a")'`:           "delete /w/a",
		"go run ./tool -- rm -r a":              "delete+ /w/a",
		"go test -exec 'rm a' ./...":            "delete /w/a",

		"cargo install --git https://a.example/b":          "https a.example",
		"cargo +nightly install --git https://a.example/b": "https a.example",
		"npm i lodash-es@npm:lodash@4":                     "",
		"uv add --index-url https://a.example b":           "https a.example",

		"go build -o bin/a ./cmd/a": "write /w/bin/a",
		"go fmt":                    "read+ /w, write+ /w",
		"cargo fmt --all":           "read+ /w, write+ /w",
		"cargo fmt -- --check":      "read+ /w",
	} {
		if got := touched(t, factsOf(nil, "Bash", map[string]any{"command": command}, "/w")); got != want {
			t.Errorf("%s: got %q, want %q", command, got, want)
		}
	}
}
