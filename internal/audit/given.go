package audit

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/celgate/celgate/internal/facts/machine"
	"github.com/celgate/celgate/internal/facts/scripts"
	"github.com/celgate/celgate/internal/memory"
)

// Given is what a decision read from the machine. With it, a replay need not read the machine again.
type Given struct {
	Scripts []Script       `json:"scripts,omitzero"`
	Machine []machine.Read `json:"machine,omitzero"`
	Memory  memory.Use     `json:"memory,omitzero"`
}

// A Script is a file that the call would have run.
type Script struct {
	Path   string `json:"path"`            // as the call led to it
	Target string `json:"target,omitzero"` // clean and with links resolved, if that differs
	State  string `json:"state"`
	Text   string `json:"text,omitzero"`
}

var stateNames = []string{
	scripts.Absent: "absent", scripts.Exempt: "exempt", scripts.Committed: "committed", scripts.Fresh: "fresh", scripts.Unreadable: "unreadable",
}

// Source returns the scripts as the decision saw them. Any other file is absent.
func (g Given) Source() (scripts.Given, error) {
	reads := make([]scripts.Read, len(g.Scripts))
	for i, s := range g.Scripts {
		state := slices.Index(stateNames, s.State)
		if state < 0 {
			return nil, fmt.Errorf("the record has a script in the unknown state %q", s.State)
		}
		reads[i] = scripts.Read{Name: s.Path, File: scripts.File{Path: cmp.Or(s.Target, s.Path), State: scripts.State(state), Text: s.Text}}
	}
	return scripts.Replay(reads), nil
}

// scripts masks and cuts the scripts as one field.
func (m *masker) scripts(reads []scripts.Read) (kept []Script) {
	const list = "/given/scripts"
	m.room = maxField
	for i, read := range reads {
		if m.room <= 0 {
			m.markCut(list, len(reads))
			break
		}
		at := child(list, strconv.Itoa(i))
		s := Script{Path: m.exactText(at+"/path", read.Name), State: stateNames[read.State]}
		if read.Path != read.Name {
			s.Target = m.exactText(at+"/target", read.Path)
		}
		if read.HoldsCredentials() {
			m.markRedacted(at + "/text")
			s.Text = "[REDACTED:file]"
		} else {
			s.Text = m.exactText(at+"/text", read.Text)
		}
		kept = append(kept, s)
	}
	return kept
}

// machineReads masks and cuts the questions and their answers as one field.
func (m *masker) machineReads(reads []machine.Read) (kept []machine.Read) {
	const list = "/given/machine"
	m.room = maxField
	for i, read := range reads {
		if m.room <= 0 {
			m.markCut(list, len(reads))
			break
		}
		at := child(list, strconv.Itoa(i))
		read.Path = m.exactText(at+"/path", read.Path)
		read.Args, read.Answer = m.exactTexts(at+"/args", read.Args), m.exactTexts(at+"/answer", read.Answer)
		kept = append(kept, read)
	}
	return kept
}

// memoryUse cuts the readings. They hold nothing of the event but hashes, so there is nothing to mask.
func (m *masker) memoryUse(use memory.Use) memory.Use {
	const most = 256
	if len(use.Read) > most {
		m.markCut("/given/memory/read", len(use.Read))
		use.Read = use.Read[:most]
	}
	return use
}

// exactTexts keeps an empty list apart from none.
func (m *masker) exactTexts(path string, texts []string) []string {
	masked := slices.Clone(texts)
	for i, text := range texts {
		if m.room <= 0 {
			m.markCut(path, len(texts))
			return masked[:i]
		}
		masked[i] = m.exactText(child(path, strconv.Itoa(i)), text)
	}
	return masked
}

// exactText masks and cuts a string from the disk. JSON cannot hold bytes that
// are not UTF-8, so a string with any is marked as cut.
func (m *masker) exactText(path, text string) string {
	if len(text) <= maxString && !utf8.ValidString(text) {
		m.markCut(path, len(text))
	}
	masked, _ := m.copy(path, m.scanner.Redact(text), text, 0).(string)
	return masked
}
