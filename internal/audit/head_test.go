package audit

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/celgate/celgate/internal/audit/chain"
)

// verify checks all of a log's files against the head that it gives.
func verify(t *testing.T, log *Log) chain.Report {
	t.Helper()
	names, err := filepath.Glob(log.path + "*")
	must(t, err)
	var files []chain.File
	for _, name := range names {
		data, err := os.ReadFile(name)
		must(t, err)
		files = append(files, chain.File{Name: filepath.Base(name), Reader: bytes.NewReader(data)})
	}
	head, err := log.Head()
	must(t, err)
	report, err := chain.Verify(files, head)
	must(t, err)
	return report
}

func TestWritersWithoutTheLockBreakNoChain(t *testing.T) {
	const processes = 8
	log := Open(filepath.Join(t.TempDir(), "log"))
	var wg sync.WaitGroup
	for i := range processes {
		wg.Go(func() {
			if err := process(t, fmt.Sprint([]string{"patient", "impatient"}[i%2], i), log.path).Run(); err != nil {
				t.Error(err)
			}
		})
	}
	wg.Wait()
	if r := verify(t, log); r.Fault != nil || int(r.Head.Seq)+r.Unplaced != processes*perWriter {
		t.Errorf("the chain has %+v, fault %v", r, r.Fault)
	}
}

func TestASizeWithinARecordIsNotTakenForItsEnd(t *testing.T) {
	const record = `{"version":1}` + "\n"
	path := filepath.Join(t.TempDir(), "log")
	must(t, os.WriteFile(path, []byte(record), 0o600))
	file, err := os.OpenFile(path, os.O_RDWR|os.O_APPEND, 0)
	must(t, err)
	size, err := endLastLine(file, 5)
	must(t, errors.Join(err, file.Close()))
	if want := int64(len(record + "\n")); size != want {
		t.Errorf("the lines end at %d, want %d", size, want)
	}
}

func TestTheChainOutlasts(t *testing.T) {
	older, err := os.ReadFile("testdata/v1.jsonl")
	must(t, err)
	for name, tt := range map[string]struct {
		happen func(log *Log, afterOne []byte) error
		fault  chain.FaultKind
	}{
		"a move": {happen: func(l *Log, _ []byte) error { return os.Rename(l.path, l.path+"-monday") }},
		"a rotation by an older release, and a lost note": {happen: func(l *Log, _ []byte) error {
			must(t, os.Rename(l.path, l.path+".1"))
			must(t, os.Remove(l.headPath))
			return os.WriteFile(l.path, older, 0o600)
		}},
		"a kill before the note": {happen: func(l *Log, afterOne []byte) error {
			head, err := chain.ReadHead(bytes.NewReader(afterOne), int64(len(afterOne)))
			must(t, err)
			return l.noteHead(head)
		}},
		"a damaged note":       {happen: func(l *Log, _ []byte) error { return os.WriteFile(l.headPath, []byte("9:x"), 0o600) }},
		"the loss of its last": {func(l *Log, afterOne []byte) error { return os.WriteFile(l.path, afterOne, 0o600) }, chain.Missing},
	} {
		t.Run(name, func(t *testing.T) {
			log := Open(filepath.Join(t.TempDir(), "log"))
			must(t, log.Append(named("a")))
			afterOne, err := os.ReadFile(log.path)
			must(t, err)
			must(t, log.Append(named("b")))
			must(t, tt.happen(log, afterOne))
			must(t, log.Append(named("c")))
			r := verify(t, log)
			if tt.fault == "" && (r.Fault != nil || r.From != 1 || r.Head.Seq != 3) || tt.fault != "" && (r.Fault == nil || r.Fault.Kind != tt.fault) {
				t.Errorf("the chain has %+v, fault %v", r, r.Fault)
			}
		})
	}
}

func BenchmarkAppend(b *testing.B) {
	log, e := Open(filepath.Join(b.TempDir(), "log")), entry(object{"command": "git push -f"}, object{"decision": "deny"})
	for b.Loop() {
		if err := log.Append(e); err != nil {
			b.Fatal(err)
		}
	}
}
