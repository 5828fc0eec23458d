package shell

// maxHelpers bounds the functions of one snippet that are looked at.
const maxHelpers = 64

// findRunners notes each Python function that hands its first parameter to subprocess, as in
// def sh(cmd): subprocess.run(cmd). What it runs is then read where it is called.
func (s *snippet) findRunners() {
	name, parameter, seen := "", "", 0
	for i, t := range s.tokens {
		switch {
		case t.kind != nameToken:
		case t.text == "def" && s.at(i+2).is("("):
			name, parameter = s.at(i+1).text, s.at(i+3).text
		case t.text != parameter || s.at(i-3).text == "def":
		case s.at(i+1).is("=+.[") || hasWord("for as", s.at(i-1).text): // it may be another value from here on
			parameter = ""
		case s.at(i-1).is("(") && s.at(i+1).is(",)") && s.at(i-3).is(".") && hasWord("subprocess os", s.at(i-4).text) &&
			hasWord("run call check_call check_output Popen system", s.at(i-2).text):
			if seen++; seen <= maxHelpers && s.isOnlyCalled(name) {
				s.runners[name], s.relays[i-2] = true, true
			}
			parameter = "" // a later use may lie outside the function
		}
	}
}

// isOnlyCalled reports whether a function is called, and never passed on or given its first argument by keyword.
func (s *snippet) isOnlyCalled(name string) (called bool) {
	if !s.spend(len(s.tokens) / 16) {
		return false
	}
	for i, t := range s.tokens {
		if t.kind != nameToken || t.text != name || s.at(i-1).is(".") || s.at(i-1).text == "def" {
			continue
		}
		if called = true; !s.at(i+1).is("(") || s.at(i+2).is(")") || s.at(i+3).is("=") {
			return false
		}
	}
	return called
}
