package bundle

import (
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"text/tabwriter"
	"time"

	"github.com/celgate/celgate/internal/bundle/installed"
	"github.com/celgate/celgate/internal/text/term"
)

// A Report describes a bundle. Its JSON is `celgate bundle inspect --json`.
type Report struct {
	Version int `json:"version"` // of the bundle's format
	installed.ID
	SHA256 string `json:"sha256"`

	// Verified is false if no signers were given: nothing else in the report can then be trusted.
	Verified bool    `json:"verified"`
	Signer   *Signer `json:"signer,omitzero"`

	Files    map[string]installed.File `json:"files"`
	LastSync *LastSync                 `json:"last_sync,omitzero"`
}

// Inspect describes a bundle's file, or the bundle in force in a directory.
// Unless signers is nil, it fails for a bundle that they have not signed.
func Inspect(name string, signers *Signers) (*Report, error) {
	r := &Report{Version: installed.Version}
	var content signed
	var err error
	switch info, statErr := os.Stat(name); {
	case statErr == nil && info.IsDir():
		content, err = r.readPlace(place(name))
	case signers != nil:
		content, err = readSigned(name)
	default:
		content.archive, err = readFile(name, maxArchive)
	}
	if err != nil {
		return nil, err
	}
	if signers != nil {
		signer, err := signers.verify(content, time.Now())
		if err != nil {
			return nil, err
		}
		r.Verified, r.Signer = true, &signer
	}
	b, err := decode(content.archive)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	r.ID, r.SHA256, r.Files = b.ID, hash(content.archive), b.files()
	return r, nil
}

func (r *Report) readPlace(p place) (signed, error) {
	if isMissing(p.path(installed.Dir)) && isMissing(p.path(installed.Marker)) {
		return signed{}, fmt.Errorf("no bundle has been synced into %s", p)
	}
	state, err := p.state()
	if err != nil {
		return signed{}, err
	}
	content, err := p.intact(state)
	if err != nil {
		return signed{}, fmt.Errorf("the bundle is damaged: %w\n\thint: 'celgate bundle sync' repairs it", err)
	}
	record, err := p.status()
	if !record.Attempted.IsZero() {
		r.LastSync = &record.LastSync
	}
	return content, err
}

// Print writes the report for a person.
func (r *Report) Print(out io.Writer) error {
	signature := "NOT verified: give --signers to check it"
	if r.Verified {
		signature = "verified, by " + term.Safe(r.Signer.String())
	}
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(w, "name\t%s\nserial\t%d\nsha256\t%s\nsignature\t%s\n", r.Name, r.Serial, r.SHA256, signature)
	if r.LastSync != nil {
		fmt.Fprintf(w, "last sync\t%s\n", term.Safe(r.LastSync.String()))
	}
	fmt.Fprintln(w)
	for _, name := range slices.Sorted(maps.Keys(r.Files)) {
		fmt.Fprintf(w, "%s\t%d bytes", term.Safe(name), r.Files[name].Size)
		if r.Files[name].Executable {
			fmt.Fprint(w, ", executable")
		}
		fmt.Fprintln(w)
	}
	return w.Flush()
}

func (s *LastSync) String() string {
	const layout = time.DateTime + " MST"
	success := "succeeded " + s.Succeeded.Local().Format(layout)
	if s.Error == "" {
		return success + ", from " + s.Source
	}
	if s.Succeeded.IsZero() {
		success = "none has succeeded"
	} else {
		success = "last " + success
	}
	return fmt.Sprintf("failed %s (%s): %s", s.Attempted.Local().Format(layout), success, s.Error)
}
