package suite

import (
	"encoding/xml"
	"fmt"
	"io"
	"strings"

	"github.com/celgate/celgate/internal/author/explain"
	"github.com/celgate/celgate/internal/text/term"
)

// Print writes an outcome for a person. A failure comes with what happened instead.
func (o Outcome) Print(w io.Writer, style term.Style) {
	if !o.Failed() {
		fmt.Fprintf(w, "%s    %s\n", style.Green("ok"), term.Safe(o.Name))
		return
	}
	fmt.Fprintf(w, "%s  %s: %s\n", style.Red("FAIL"), term.Safe(o.At.String()), term.Safe(o.Name))
	o.detail(w, style)
	fmt.Fprintln(w)
}

func (o Outcome) detail(w io.Writer, style term.Style) {
	const indent = "      "
	if o.Err != nil {
		for line := range strings.SplitSeq(strings.ReplaceAll(o.Err.Error(), "\t", "    "), "\n") {
			fmt.Fprintln(w, indent+term.Safe(line))
		}
	}
	for _, problem := range o.Problems {
		fmt.Fprintln(w, indent+term.Safe(problem))
	}
	if o.Report != nil {
		if o.Report.Result.Decision != "" {
			fmt.Fprintln(w)
		}
		explain.Printer{Out: w, Style: style, Indent: indent}.Print(o.Report)
	}
}

type junitSuite struct {
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	File    string        `xml:"file,attr"`
	Line    int           `xml:"line,attr,omitempty"`
	Time    string        `xml:"time,attr"`
	Failure *junitProblem `xml:"failure"`
	Error   *junitProblem `xml:"error"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Detail  string `xml:",chardata"`
}

// JUnit returns the outcomes as JUnit XML, with one test suite for each file.
func JUnit(outcomes []Outcome) ([]byte, error) {
	var all struct {
		XMLName xml.Name      `xml:"testsuites"`
		Suites  []*junitSuite `xml:"testsuite"`
	}
	byFile := map[string]*junitSuite{}
	for _, o := range outcomes {
		s := byFile[o.At.File]
		if s == nil {
			s = &junitSuite{Name: o.At.File}
			byFile[s.Name], all.Suites = s, append(all.Suites, s)
		}
		c := junitCase{Name: term.Safe(o.Name), Class: s.Name, File: s.Name, Line: o.At.Line, Time: fmt.Sprintf("%.6f", o.Duration.Seconds())}
		var detail strings.Builder
		o.detail(&detail, term.Style{})
		switch {
		case o.Err != nil:
			c.Error = &junitProblem{"could not run", detail.String()}
			s.Errors++
		case o.Failed():
			c.Failure = &junitProblem{term.Safe(o.Problems[0]), detail.String()}
			s.Failures++
		}
		s.Tests, s.Cases = s.Tests+1, append(s.Cases, c)
	}
	data, err := xml.MarshalIndent(all, "", "  ")
	return fmt.Appendf(nil, "%s%s\n", xml.Header, data), err
}
