package chain

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// A sample is a log in memory, written as the real writer does it.
type sample struct {
	files [][]byte // oldest first
	head  Head
	clock int
}

func (s *sample) record(keys string) []byte {
	s.clock++
	return fmt.Appendf(nil, `{"version":1,"time":"2026-03-02T09:00:00.%06dZ","event":{"event":"é","payload":{"n":1,"chain":{"seq":9}}}%s}`+"\n", s.clock, keys)
}

func (s *sample) write(line []byte) {
	file := &s.files[len(s.files)-1]
	if len(*file) > 0 && !bytes.HasSuffix(*file, []byte("\n")) {
		*file = append(*file, '\n')
	}
	*file = append(*file, line...)
}

// build writes a log by a script: L is a linked record, O an older release's, H a half line, U a record
// without the lock, R a linked record that such a one overtakes, and | a rotation.
func build(t testing.TB, script string) *sample {
	const answer = `,"answer":{"decision":"deny"}`
	s := &sample{files: [][]byte{nil}}
	unplaced := func() {
		line, _ := Link{}.Seal(s.record(answer))
		s.write(line)
	}
	for i, step := range script {
		switch step {
		case 'L', 'R':
			file := s.files[len(s.files)-1]
			tail, err := ReadTail(bytes.NewReader(file), int64(len(file)))
			if err != nil || tail.Head.Seq > 0 && tail.Head != s.head {
				t.Fatalf("%s, step %d: the tail is %v, %v; want %v", script, i, tail.Head, err, s.head)
			}
			if step == 'R' {
				unplaced()
			}
			var line []byte
			line, s.head = tail.Next(s.head).Seal(s.record(answer))
			s.write(line)
		case 'O':
			s.write(s.record(""))
		case 'H':
			line, _ := Link{Seq: s.head.Seq + 1}.Seal(s.record(answer))
			s.write(line[:1+(i*37+len(script)*11)%(len(line)-2)])
		case 'U':
			unplaced()
		case '|':
			s.files = append(s.files, nil)
		}
	}
	return s
}

// check verifies files, which it names by their index and gives in reverse.
func check(t testing.TB, kept Head, contents ...[]byte) Report {
	var files []File
	for i, content := range slices.Backward(contents) {
		files = append(files, File{Name: fmt.Sprint(i), Reader: bytes.NewReader(content)})
	}
	report, err := Verify(files, kept)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func linesOf(file []byte) [][]byte { return slices.Collect(bytes.Lines(file)) }

func randomScript(r *rand.Rand, steps string, n int) string {
	script := make([]byte, n)
	for i := range script {
		script[i] = steps[r.IntN(len(steps))]
	}
	return string(script)
}

func TestWhateverWritersLeaveIsIntact(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 500 {
		script := randomScript(r, "LLLOOHUR|", r.IntN(25))
		s := build(t, script)
		r.Shuffle(len(s.files), func(i, j int) { s.files[i], s.files[j] = s.files[j], s.files[i] })
		got, count := check(t, s.head, s.files...), func(step string) int { return strings.Count(script, step) }
		if got.Fault != nil || got.Head != s.head || got.Older != count("O") || got.HalfLines != count("H") || got.Unplaced != count("U")+count("R") {
			t.Fatalf("%s gave %+v, fault %v", script, got, got.Fault)
		}
	}
}

func TestUnvouchedLinesAreCounted(t *testing.T) {
	for script, want := range map[string]int{"OOLHUL": 0, "OO": 2, "LOH": 2, "LO|OL": 1, "LURL": 1, "O|L": 1} {
		if got := check(t, Head{}, build(t, script).files...); got.Fault != nil || got.Unvouched != want {
			t.Errorf("%s gave %+v, want %d unvouched", script, got, want)
		}
	}
}

func TestEveryChangedByteIsFoundOnItsLine(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	file := build(t, "LOLULL").files[0]
	for at, was := range file {
		line := bytes.Count(file[:at], []byte("\n")) + 1
		for _, put := range []string{"", string([]byte{was ^ byte(1+r.IntN(255))}), string([]byte{was, '"'})} {
			if was == '\n' && at == len(file)-1 && put == "" {
				continue // a record without its newline is whole
			}
			got := check(t, Head{}, slices.Concat(file[:at], []byte(put), file[at+1:])).Fault
			if got == nil || got.Kind != Edited || got.Line != line && got.Line != line+1 || got.Line != line && was != '\n' && put != "\n" {
				t.Fatalf("with %q for byte %d, %q, on line %d, the fault is %v", put, at, was, line, got)
			}
		}
	}
}

func TestEveryDeletionCopyAndSwapIsFound(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	for range 300 {
		script := randomScript(r, "LLOHU", r.IntN(6)) + "L|" + randomScript(r, "LLOHU", r.IntN(6)) + "LL"
		s := build(t, script)
		first := linesOf(s.files[0])
		all := slices.Concat(first, linesOf(s.files[1]))
		i, j := r.IntN(len(all)), r.IntN(len(all))
		try := func(what string, lines [][]byte, split int) {
			got := check(t, s.head, bytes.Join(lines[:split], nil), bytes.Join(lines[split:], nil))
			// One more record without the lock is what a race looks like, so it is only counted.
			counted := what == "a copy" && got.Unplaced > strings.Count(script, "U") && got.Unvouched == 1
			if got.Fault == nil && !counted {
				t.Fatalf("%s: %s of line %d (and %d) was not found", script, what, i, j)
			}
		}
		inFirst := 0
		if i < len(first) {
			inFirst = 1
		}
		if script[:strings.Index(script, "L")+2] != script[:len(first)+1] || i != len(first)-1 { // or the oldest file has no link left
			try("a deletion", slices.Delete(slices.Clone(all), i, i+1), len(first)-inFirst)
		}
		try("a copy", slices.Insert(slices.Clone(all), i, all[i]), len(first)+inFirst)
		if !bytes.Equal(all[i], all[j]) && (len(first) > 1 || min(i, j) > 0) {
			all[i], all[j] = all[j], all[i]
			try("a swap", all, len(first))
		}
	}
}

func TestFaultsAreNamed(t *testing.T) {
	s := build(t, "LLLOLL")
	l := linesOf(s.files[0])
	other := linesOf(build(t, "HLLL").files[0])
	link, _ := linkOf(bytes.TrimSpace(l[1]))
	resealed, _ := link.Seal([]byte(`{"version":1,"forged":true}` + "\n"))
	stripped := append(bytes.Clone(l[5][:bytes.LastIndex(l[5], []byte(linkKey))]), "}\n"...)
	cut := append(bytes.Clone(l[1][:40]), '\n')
	for _, tt := range []struct {
		lines [][]byte
		kept  Head
		want  string
	}{
		{[][]byte{l[0], l[2]}, Head{}, "0:2: missing: record 2 should come before this line"},
		{l[1:], Head{}, "0:1: missing: the file's start is gone, up to record 1"},
		{[][]byte{l[0], l[2], l[1]}, Head{}, "0:2: reordered: record 3 comes before record 2, which is at 0:3"},
		{[][]byte{l[1], l[0]}, Head{}, "0:1: reordered: record 2 comes before record 1, which is at 0:2"},
		{[][]byte{l[0], l[1], l[1]}, Head{}, "0:3: reordered: record 2 comes after record 2"},
		{[][]byte{l[0], l[1], other[1]}, Head{}, "0:3: reordered: a chain starts here"},
		{[][]byte{l[0], resealed, l[2]}, Head{}, "0:2: edited: record 2 is not the one that the record at 0:3 followed"},
		{[][]byte{l[0], cut, l[2]}, Head{}, "0:2: edited: record 2 is gone, or this half line"},
		{[][]byte{l[0], cut}, Head{}, "0:2: edited: this record is cut short"},
		{append(l[:5:5], stripped), Head{}, "0:6: edited: this record has lost its link"},
		{[][]byte{l[0], l[3], l[1]}, Head{}, "0:2: edited: this line was not there"},
		{[][]byte{l[0], l[1], l[2], l[4]}, Head{}, "0:4: missing: the lines without a link"},
		{[][]byte{[]byte("hello\n")}, Head{}, "0:1: edited: this line is neither"},
		{l[:3], s.head, "0:4: missing: the log ends without records 4 to 5"},
		{nil, s.head, "0:1: missing: the log ends without records 1 to 5"},
		{other, link.head(), "0:3: edited: record 2 is not the head that was kept"},
	} {
		if got := check(t, tt.kept, bytes.Join(tt.lines, nil)).Fault; got == nil || !strings.HasPrefix(got.String(), tt.want) {
			t.Errorf("got %v, want %s", got, tt.want)
		}
	}
}

func TestARecordWithoutItsLinkIsNoOlderRecord(t *testing.T) {
	for _, key := range []string{`"user":"dev"`, `"machine":"m"`, `"layers":[]`, `"filter":{}`, `"answer":null`} {
		for script, want := range map[string]string{"": "0:1: edited", "OL": "0:3: edited"} {
			s := build(t, script)
			s.write(s.record("," + key))
			if got := check(t, Head{}, s.files...).Fault; got == nil || !strings.HasPrefix(got.String(), want) {
				t.Errorf("%s after %q: got %v, want %s", key, script, got, want)
			}
		}
	}
}

func TestRotatedFiles(t *testing.T) {
	s, early := build(t, "LL|LL|LL"), build(t, "L").head
	if got := check(t, s.head, s.files[1:]...); got.Fault != nil || got.From != 3 {
		t.Errorf("without the oldest file: %+v", got)
	}
	if got := check(t, build(t, "LL").head, s.files[1:]...); got.Fault != nil {
		t.Errorf("with the head of the dropped file: %v", got.Fault)
	}
	if got := check(t, early, s.files[1:]...).Fault; got == nil || got.Kind != Missing {
		t.Errorf("with a head that the files do not reach: %v", got)
	}
	if got := check(t, Head{}, s.files[0], s.files[2]).Fault; got == nil || !strings.Contains(got.Detail, "records 3 to 4") {
		t.Errorf("without the middle file: %v", got)
	}
	if got := check(t, Head{}, bytes.Join(build(t, "LO|LL").files, nil)); got.Fault != nil || got.Unvouched != 1 {
		t.Errorf("joined: %+v", got)
	}
	if _, err := Verify([]File{{"a", io.MultiReader()}, {"b", io.MultiReader()}}, Head{}); err == nil {
		t.Error("two pipes were put in order")
	}
}

func TestACopyMayHaveOtherLineEndings(t *testing.T) {
	s := build(t, "OLHLUL")
	copied := slices.Concat([]byte("\ufeff"), bytes.ReplaceAll(s.files[0], []byte("\n"), []byte("\r\n \r\n")))
	tail, err := ReadTail(bytes.NewReader(copied), int64(len(copied)))
	if got := check(t, s.head, copied); got.Fault != nil || err != nil || tail != (Tail{Head: s.head}) {
		t.Errorf("fault %v, tail %+v, %v", got.Fault, tail, err)
	}
}

func TestARecordCutAnywhereIsAHalfLine(t *testing.T) {
	file := build(t, "LL").files[0]
	for end := bytes.IndexByte(file, '\n') + 2; end < len(file)-1; end++ {
		if got := check(t, Head{}, file[:end]); got.Fault != nil || got.HalfLines != 1 {
			t.Fatalf("%s gave %+v, fault %v", file[:end], got, got.Fault)
		}
	}
}

func TestTheTailIsFoundBehindManyOlderRecords(t *testing.T) {
	s := build(t, "L"+strings.Repeat("O", 3000)+"L")
	if got := check(t, s.head, s.files...); got.Fault != nil || got.Unvouched != 0 {
		t.Errorf("%+v, fault %v", got, got.Fault)
	}
}

// Whatever replaces a log, it leads through the kept head only if it has the same lines up to there.
func FuzzVerify(f *testing.F) {
	s := build(f, "OLHLUL")
	f.Add(s.files[0])
	f.Add(build(f, "LRO").files[0])
	f.Add([]byte(`,"chain":`))
	f.Fuzz(func(t *testing.T, data []byte) {
		if _, err := ReadTail(bytes.NewReader(data), int64(len(data))); err != nil {
			t.Fatal(err)
		}
		if check(t, s.head, data).Fault != nil || bytes.HasPrefix(data, []byte("\xff\xfe")) || bytes.HasPrefix(data, []byte("\xfe\xff")) {
			return
		}
		for _, line := range linesOf(s.files[0]) {
			_, rest, found := bytes.Cut(data, bytes.TrimSuffix(line, []byte("\n")))
			if data = rest; !found {
				t.Fatalf("accepted without %s", line)
			}
		}
	})
}

func BenchmarkVerify(b *testing.B) {
	file := build(b, strings.Repeat("L", 2000)).files[0]
	b.SetBytes(int64(len(file)))
	for b.Loop() {
		check(b, Head{}, file)
	}
}
