package install

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"

	"github.com/aymanbagabas/go-udiff"

	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/internal/gate/statedir"
)

// mcpRecords is the directory, in a user's state, with a record for each file whose servers were wrapped.
const mcpRecords = "mcp-configs"

// An mcpRecord lets doctor find a file, and uninstall give each entry its very bytes back.
// Without it, uninstall still restores what the entries mean.
type mcpRecord struct {
	Version int    `json:"version"`
	Path    string `json:"path"`

	// Undo has, by the digest of a wrapped entry's text, the edits that give its earlier text.
	// Edits are kept in place of that text, since an entry's env often holds credentials.
	Undo map[string][]textEdit `json:"undo"`
}

// A textEdit replaces the bytes from Start up to End.
type textEdit struct {
	Start int    `json:"start"`
	End   int    `json:"end"`
	New   string `json:"new"`
}

func digest(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }

// mcpRecordName gives every path that leads to one file the same name.
func mcpRecordName(path string) string {
	if resolved, err := resolve(path); err == nil {
		path = resolved
	}
	return mcpRecords + "/" + digest(path) + ".json"
}

// readMCPRecord returns an empty record if there is none, and beside any error.
func readMCPRecord(state statedir.Dir, name string) (*mcpRecord, error) {
	var r mcpRecord
	data, err := state.Read(name)
	if err == nil {
		err = jsonval.Unmarshal(data, &r)
	}
	switch {
	case err == nil && r.Version == 1 && r.Undo != nil:
		return &r, nil
	case err == nil:
		err = errors.New("it is not of version 1")
	case errors.Is(err, fs.ErrNotExist):
		err = nil
	}
	if err != nil {
		err = fmt.Errorf("celgate's record %s in %s cannot be read: %w", name, state, withoutPath(err))
	}
	return &mcpRecord{Version: 1, Undo: map[string][]textEdit{}}, err
}

func (r *mcpRecord) write(state statedir.Dir, name string) error {
	data, err := jsonval.Marshal(r)
	if err != nil {
		return err
	}
	return state.Write(name, append(data, '\n'))
}

func (r *mcpRecord) note(wrapped, earlier string) {
	edits := []textEdit{}
	for _, e := range udiff.Strings(wrapped, earlier) {
		edits = append(edits, textEdit(e))
	}
	r.Undo[digest(wrapped)] = edits
}

// restore gives a wrapped entry its earlier text or, if it was edited since, takes the proxy out of it.
func (r *mcpRecord) restore(e mcpEntry, line *proxyLine) error {
	var edits []udiff.Edit
	for _, edit := range r.Undo[digest(e.text())] {
		edits = append(edits, udiff.Edit(edit))
	}
	if text, err := udiff.Apply(e.text(), edits); err == nil && edits != nil {
		if earlier, err := parseTree(text); err == nil {
			e.value.Value = earlier.root
			return nil
		}
	}
	return e.unwrap(line)
}
