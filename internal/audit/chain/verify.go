package chain

import (
	"bytes"
	"fmt"
	"io"
	"slices"

	"github.com/celgate/celgate/internal/encoding/eventjson"
)

// A Report is what [Verify] found. Its counts stop at the fault.
type Report struct {
	Fault *Fault // the first, or nil

	From int64 // the Seq of the first linked record, or zero
	Head Head  // the last linked record
	end  Place // the line after the last

	Older     int // records of releases that wrote no links
	Unplaced  int // records that were written without the lock
	HalfLines int

	// Unvouched counts those among Older, Unplaced and HalfLines that are in no link's
	// Between, so that adding, changing or removing them would not show.
	Unvouched int
}

// A Fault is a place where the log is not as it was written.
type Fault struct {
	Place
	Kind   FaultKind
	Detail string
}

// A Place is a line of a file, counted from 1.
type Place struct {
	File string
	Line int
}

func (p Place) String() string { return fmt.Sprintf("%s:%d", p.File, p.Line) }

func (f *Fault) String() string { return fmt.Sprintf("%s: %s: %s", f.Place, f.Kind, f.Detail) }

// A FaultKind says what was done to a log.
type FaultKind string

// The kinds of fault.
const (
	Edited    FaultKind = "edited"
	Missing   FaultKind = "missing"
	Reordered FaultKind = "reordered"
)

// Verify checks the files of one log, given in any order, and holds one line in memory at a time.
// Unless kept is zero, the log must lead through that head. The error is for a file that cannot be read.
func Verify(files []File, kept Head) (Report, error) {
	files, err := inOrder(files)
	if err != nil {
		return Report{}, err
	}
	v := verifier{kept: kept}
	for _, file := range files {
		if err := v.file(file); err != nil {
			return Report{}, fmt.Errorf("%s: %w", file.Name, err)
		}
		if v.done() {
			return v.Report, nil
		}
	}
	v.end = Place{v.at.File, v.at.Line + 1}
	v.MustReach(kept, "the head that was kept")
	return v.Report, nil
}

// MustReach gives a report without a fault one, if the log ends before a head. The witness is where that head is from.
func (r *Report) MustReach(head Head, witness string) {
	if r.Fault == nil && head.Seq > r.Head.Seq {
		detail := fmt.Sprintf("the log ends without %s, and %s is record %d", records(r.Head.Seq+1, head.Seq), witness, head.Seq)
		r.Fault = &Fault{Place: r.end, Kind: Missing, Detail: detail}
	}
}

// Earlier names the records that come before the files, as in "records 1 to 6". It is empty if there are none.
func (r *Report) Earlier() string {
	if r.From <= 1 {
		return ""
	}
	return records(1, r.From-1)
}

type verifier struct {
	Report
	kept Head

	at, headAt Place
	run        run

	// afterGap is the Seq that came too early, while the search for those before it goes on.
	afterGap int64
}

// A run is the lines of one file since its last linked record.
type run struct {
	start    Place
	lines    int
	half     Place // the last half line, if any
	hash     betweenHash
	atTheTop bool // no linked record comes before it in its file

	// earlier has the run's hash before each of the records without a Seq that it ends with.
	// Their writers had no lock, so the next record's writer may not have seen them.
	earlier []string
}

// maxUnseen bounds how many records a writer may have missed between its read and its write.
const maxUnseen = 1 << 16

func (v *verifier) done() bool { return v.Fault != nil && v.afterGap == 0 }

func (v *verifier) fail(at Place, kind FaultKind, format string, args ...any) {
	v.Fault = &Fault{Place: at, Kind: kind, Detail: fmt.Sprintf(format, args...)}
}

func (v *verifier) file(file File) error {
	v.at, v.run = Place{File: file.Name}, run{atTheTop: true}
	source := &lastByteReader{Reader: file}
	for line, err := range eventjson.Lines(source) {
		if err != nil {
			return err
		}
		if v.at.Line++; !isBlank(line) {
			v.line(line)
		}
		if v.done() {
			return nil
		}
	}
	// Only the next record's writer ends a half line.
	if v.Fault == nil && v.run.half == v.at && source.last == '\n' {
		v.fail(v.at, Edited, "this record is cut short, and a killed writer would not have ended its line")
	}
	v.Unvouched += v.run.lines
	return nil
}

func (v *verifier) line(line []byte) {
	link, sealed := linkOf(line)
	switch {
	case v.afterGap > 0:
		if v.Head.Seq < link.Seq && link.Seq < v.afterGap {
			v.fail(v.Fault.Place, Reordered, "record %d comes before record %d, which is at %s", v.afterGap, link.Seq, v.at)
			v.afterGap = 0
		}
	case link.Seq > 0:
		v.linked(link)
	case sealed:
		v.Unplaced++
		v.run.earlier = append(v.run.earlier[max(0, len(v.run.earlier)-maxUnseen):], v.run.hash.String())
		v.run.add(v.at, line)
	default:
		v.unlinked(line)
	}
}

func (r *run) add(at Place, line []byte) {
	if r.lines++; r.lines == 1 {
		r.start = at
	}
	r.hash.add(line)
}

func (v *verifier) unlinked(line []byte) {
	switch kindOf(line) {
	case olderRecord:
		v.Older++
	case halfLine:
		v.HalfLines++
		v.run.half = v.at
	case changedRecord:
		v.fail(v.at, Edited, "this record does not match its hash")
	case strippedRecord:
		v.fail(v.at, Edited, "this record has lost its link: it has keys that no release wrote without one")
	case notARecord:
		if v.at.Line == 1 && bytes.HasPrefix(line, []byte("\x1f\x8b")) {
			v.fail(v.at, Edited, "this file is compressed: unpack it first")
		} else {
			v.fail(v.at, Edited, "this line is neither a record nor the start of one")
		}
	}
	v.run.add(v.at, line)
	v.run.earlier = nil
}

func (v *verifier) linked(link Link) {
	if v.checkPlace(link); v.Fault == nil {
		v.checkBetween(link)
	}
	if v.Fault == nil {
		v.checkKept(link)
	}
	if v.Fault != nil {
		return
	}
	if v.From == 0 {
		v.From = link.Seq
	}
	v.Head, v.headAt, v.run = link.head(), v.at, run{}
}

// checkPlace checks that a record follows the one before it. The log may start
// with any file's first record, since rotation drops the oldest file.
func (v *verifier) checkPlace(link Link) {
	isStart, next := v.From == 0, v.Head.Seq+1
	switch {
	case isStart && link.First:
	case link.Seq > next && v.run.half.Line > 0:
		v.fail(v.run.half, Edited, "record %d is gone, or this half line is what is left of it", link.Seq-1)
	case link.Seq > next && isStart:
		v.fail(v.at, Missing, "the file's start is gone, up to record %d", link.Seq-1)
		v.afterGap = link.Seq
	case link.Seq > next:
		v.fail(v.at, Missing, "%s should come before this line", records(next, link.Seq-1))
		v.afterGap = link.Seq
	case link.Seq < next && link.First && link.Seq == 1:
		v.fail(v.at, Reordered, "a chain starts here, after record %d: is this a copy, or another log?", v.Head.Seq)
	case link.Seq < next:
		v.fail(v.at, Reordered, "record %d comes after record %d", link.Seq, v.Head.Seq)
	case isStart:
		v.fail(v.at, Edited, "record 1 is not marked as its file's first")
	case link.Prev != v.Head.Hash:
		v.fail(v.headAt, Edited, "record %d is not the one that the record at %s followed", v.Head.Seq, v.at)
	}
}

func (v *verifier) checkBetween(link Link) {
	switch r, seen := &v.run, slices.Index(v.run.earlier, link.Between); {
	case link.Between == r.hash.String():
	case seen >= 0:
		v.Unvouched += len(r.earlier) - seen
	case link.First && !r.atTheTop && link.Between == "": // files were joined, and the run ended the one before
		v.Unvouched += r.lines
	case r.lines == 0:
		v.fail(v.at, Missing, "the lines without a link that came before record %d are gone", link.Seq)
	case link.Between == "":
		v.fail(r.start, Edited, "this line was not there when record %d was written", link.Seq)
	default:
		v.fail(r.start, Edited, "lines %d to %d, which have no links, are not as they were when record %d was written",
			r.start.Line, v.at.Line-1, link.Seq)
	}
}

func (v *verifier) checkKept(link Link) {
	switch kept := v.kept; {
	case kept.Seq == 0:
	case link.Seq == kept.Seq && link.Hash != kept.Hash, link.Seq-1 == kept.Seq && link.Prev != kept.Hash:
		v.fail(v.at, Edited, "record %d is not the head that was kept: the log was rewritten at or before it", kept.Seq)
	case v.From == 0 && link.Seq-1 > kept.Seq:
		v.fail(v.at, Missing, "the head that was kept is record %d, and the files start at record %d", kept.Seq, link.Seq)
	}
}

func records(from, to int64) string {
	if from == to {
		return fmt.Sprintf("record %d", from)
	}
	return fmt.Sprintf("records %d to %d", from, to)
}

// A lastByteReader remembers the last byte that was read through it.
type lastByteReader struct {
	io.Reader
	last byte
}

func (r *lastByteReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	if n > 0 {
		r.last = p[n-1]
	}
	return n, err
}
