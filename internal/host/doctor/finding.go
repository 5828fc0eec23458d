package doctor

import (
	"fmt"
	"slices"
)

// A Finding is one problem or warning, with a code for programs.
type Finding struct {
	Code     Code     `json:"code"`
	Severity Severity `json:"severity"`
	Host     string   `json:"host,omitzero"`
	Message  string   `json:"message"` // its wording may change
}

// A Severity says whether a finding makes doctor exit 1.
type Severity string

// The severities.
const (
	Problem Severity = "problem" // calls go unchecked, or all are refused
	Warning Severity = "warning"
)

// A Code names a kind of finding. Users depend on these words: never change one.
type Code string

// The codes. docs/doctor.md explains them.
const (
	codePolicyFault       Code = "policy-fault"
	codePolicyEmpty       Code = "policy-empty"
	codeNoGuard           Code = "no-guard"
	codeTrustWithdrawn    Code = "trust-withdrawn"
	codeBackgroundFailure Code = "background-failure"
	codeStoreUnusable     Code = "store-unusable"
	codeLogUnreadable     Code = "log-unreadable"
	codeBundleDamaged     Code = "bundle-damaged"
	codeSyncFailed        Code = "bundle-sync-failed"
	codeBundleStale       Code = "bundle-stale"
	codeExceptionExpired  Code = "exception-expired"
	codeExceptionExpiring Code = "exception-expiring"
	codeNoAgent           Code = "no-agent"
	codeNotInstalled      Code = "not-installed"
	codeInstalledTwice    Code = "installed-twice"
	codeUnreadable        Code = "settings-unreadable"
	codeSwitchedOff       Code = "switched-off"
	codePluginAltered     Code = "plugin-altered"
	codeHookLimited       Code = "hook-limited"
	codeEventMissing      Code = "event-missing"
	codeFailsOpen         Code = "fails-open"
	codeShortTimeout      Code = "short-timeout"
	codeHTTPUnsupported   Code = "http-unsupported"
	codeProjectUnread     Code = "project-policy-unread"
	codeTestFailed        Code = "test-failed"
	codeTestSkipped       Code = "test-skipped"
	codeMCPUnwrapped      Code = "mcp-unwrapped"
	codeMCPUnsupported    Code = "mcp-unsupported"
	codeMCPProgramMissing Code = "mcp-program-missing"
)

// findings are those of one host, or of none. Their sentences are listed apart
// too, for programs that know no codes.
type findings struct {
	Problems []string `json:"problems"`
	Warnings []string `json:"warnings"`

	coded []Finding
}

func (f *findings) problem(code Code, format string, args ...any) {
	f.add(Problem, code, fmt.Sprintf(format, args...))
}

func (f *findings) warn(code Code, format string, args ...any) {
	f.add(Warning, code, fmt.Sprintf(format, args...))
}

func (f *findings) add(severity Severity, code Code, message string) {
	finding := Finding{Code: code, Severity: severity, Message: message}
	if slices.Contains(f.coded, finding) {
		return
	}
	if f.coded = append(f.coded, finding); severity == Problem {
		f.Problems = append(f.Problems, message)
	} else {
		f.Warnings = append(f.Warnings, message)
	}
}

// allFindings gathers those of the policies, the hosts and the machine.
func (r *Report) allFindings() []Finding {
	all := []Finding{}
	for _, p := range r.Policies {
		for _, fault := range p.Faults {
			fault.Text, fault.Hint = "", ""
			all = append(all, Finding{Code: codePolicyFault, Severity: Problem, Message: fault.Error()})
		}
	}
	for _, h := range r.Hosts {
		for _, finding := range h.coded {
			finding.Host = h.Name
			all = append(all, finding)
		}
	}
	return append(all, r.coded...)
}
