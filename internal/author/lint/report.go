package lint

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	terminal "github.com/celgate/celgate/internal/text/term"
)

// A Report is the result of a check. Its JSON is stored data: add to it, never change it.
type Report struct {
	Version  int       `json:"version"`
	Errors   int       `json:"errors"`
	Warnings int       `json:"warnings"`
	Findings []Finding `json:"findings"`
}

// NewReport counts findings.
func NewReport(findings []Finding) Report {
	r := Report{Version: 1, Findings: append([]Finding{}, findings...)}
	for _, f := range findings {
		if f.Severity == Error {
			r.Errors++
		} else {
			r.Warnings++
		}
	}
	return r
}

// Print writes the findings for a person, and then their count.
func (r Report) Print(w io.Writer, style terminal.Style) {
	for _, f := range r.Findings {
		label, d := style.Yellow(string(f.Severity)), f.Diagnostic
		if f.Severity == Error {
			label = style.Red(string(f.Severity))
		}
		if at := d.String(); at != "" {
			label = style.Bold(terminal.Safe(at)) + ": " + label
		}
		// Without its file and line, a diagnostic starts at its message.
		d.File, d.Line, d.Message = "", 0, d.Message+" ["+d.Code+"]"
		fmt.Fprintf(w, "%s: %s\n", label, d.Error())
	}
	if len(r.Findings) == 0 {
		fmt.Fprintln(w, style.Green("no findings"))
	} else {
		fmt.Fprintf(w, "%s, %s\n", count(r.Errors, "error"), count(r.Warnings, "warning"))
	}
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// SARIF returns the findings as a SARIF 2.1.0 log, ready to be written as JSON.
func (r Report) SARIF(toolVersion string) map[string]any {
	type object = map[string]any
	rules, results := []object{}, []object{}
	for _, code := range slices.Sorted(maps.Keys(summaries)) {
		rules = append(rules, object{"id": code, "shortDescription": object{"text": summaries[code]}})
	}
	for _, f := range r.Findings {
		text := f.Message
		if f.Hint != "" {
			text += "\nHint: " + f.Hint
		}
		result := object{"ruleId": f.Code, "level": f.Severity, "message": object{"text": text}}
		if f.File != "" {
			result["locations"] = []object{{"physicalLocation": object{
				"artifactLocation": object{"uri": fileURI(f.File)},
				"region":           object{"startLine": cmp.Or(f.Line, 1), "startColumn": cmp.Or(f.Col, 1)},
			}}}
		}
		results = append(results, result)
	}
	return object{
		"$schema": "https://json.schemastore.org/sarif-2.1.0.json",
		"version": "2.1.0",
		"runs": []object{{
			"tool":       object{"driver": object{"name": "celgate", "version": toolVersion, "rules": rules}},
			"columnKind": "unicodeCodePoints",
			"results":    results,
		}},
	}
}

// fileURI keeps a relative path relative, which is how code scanning finds a file in its checkout.
func fileURI(path string) string {
	u := url.URL{Path: filepath.ToSlash(path)}
	if filepath.IsAbs(path) {
		u.Scheme, u.Path = "file", "/"+strings.TrimPrefix(u.Path, "/")
	}
	return u.String()
}
