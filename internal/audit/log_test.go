package audit

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"
)

const perWriter = 40

// The test binary doubles as the other processes that share a log.
func TestMain(m *testing.M) {
	path := os.Getenv("AUDIT_TEST_LOG")
	if path == "" {
		os.Exit(m.Run())
	}
	if err := act(os.Args[1], path); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func act(role, path string) error {
	log := Open(path)
	if role != "stall" {
		log.rotateAt, log.kept = 100<<10, 1000
		if strings.HasPrefix(role, "impatient") {
			log.patience = 0
		}
		return appendMany(log, role)
	}
	// Stop in the middle of a record, holding the lock.
	if err := log.lock.Lock(); err != nil {
		return err
	}
	if err := os.WriteFile(path, []byte(`{"version":1,"ti`), 0o600); err != nil {
		return err
	}
	fmt.Println("stalled")
	time.Sleep(time.Hour)
	return log.Close()
}

func named(id string) Entry {
	e := entry(object{"content": strings.Repeat("x", 9000)}, object{"decision": "continue"}) // spans pages
	e.Event.ToolUseID = id
	return e
}

func appendMany(log *Log, writer string) error {
	for i := range perWriter {
		if err := log.Append(named(fmt.Sprint(writer, "-", i))); err != nil {
			return err
		}
	}
	return nil
}

func process(t *testing.T, role, path string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), os.Args[0], role)
	cmd.Env = append(os.Environ(), "AUDIT_TEST_LOG="+path)
	cmd.Stderr = os.Stderr
	return cmd
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// readAll counts the records with each id in the files that match pattern, and the torn lines.
func readAll(t *testing.T, pattern string) (ids map[string]int, torn int) {
	t.Helper()
	files, err := filepath.Glob(pattern)
	must(t, err)
	ids = map[string]int{}
	for _, file := range files {
		data, err := os.ReadFile(file)
		must(t, err)
		for line := range bytes.Lines(data) {
			if r, err := Parse(line); err == nil {
				ids[r.Event.ToolUseID]++
			} else if len(line) > 1 {
				torn++
			}
		}
	}
	return ids, torn
}

func TestProcessesAndGoroutinesRotateWithoutLoss(t *testing.T) {
	const processes, goroutines = 16, 4
	path := filepath.Join(t.TempDir(), "new", "log")
	log := Open(path)
	log.rotateAt, log.kept = 100<<10, 1000
	var wg sync.WaitGroup
	for i := range processes + goroutines {
		run := process(t, fmt.Sprint(i), path).Run
		if i < goroutines {
			run = func() error { return appendMany(log, fmt.Sprint(i)) }
		}
		wg.Go(func() {
			if err := run(); err != nil {
				t.Error(err)
			}
		})
	}
	wg.Wait()
	must(t, log.Close())

	ids, torn := readAll(t, path+"*")
	if want := (processes + goroutines) * perWriter; len(ids) != want || torn != 0 {
		t.Errorf("%d records and %d torn lines, want %d and 0", len(ids), torn, want)
	}
	for id, n := range ids {
		if n != 1 {
			t.Errorf("%s was written %d times", id, n)
		}
	}
	if _, err := os.Stat(path + ".10"); err != nil {
		t.Errorf("too few rotations: %v", err)
	}
	if r := verify(t, log); r.Fault != nil || int(r.Head.Seq)+r.Unplaced != len(ids) {
		t.Errorf("the chain has %+v, fault %v", r, r.Fault)
	}
}

func TestAStalledOrKilledWriterSpoilsOnlyItsOwnLine(t *testing.T) {
	for _, kill := range []bool{false, true} {
		path := filepath.Join(t.TempDir(), "log")
		cmd := process(t, "stall", path)
		out, err := cmd.StdoutPipe()
		must(t, err)
		must(t, cmd.Start())
		stop := sync.OnceFunc(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })
		t.Cleanup(stop)
		_, err = out.Read(make([]byte, 1))
		must(t, err)

		log := Open(path)
		log.patience = 10 * time.Millisecond
		if kill {
			stop()
			log.patience = time.Hour // the lock must have died with its holder
		}
		must(t, log.Append(named("a")))
		must(t, log.Append(named("b")))
		if ids, torn := readAll(t, path); len(ids) != 2 || torn != 1 {
			t.Errorf("killed %t: records %v and %d torn lines", kill, ids, torn)
		}
		stop()
		log.patience = time.Hour
		must(t, log.Append(named("c")))
		if r := verify(t, log); r.Fault != nil || r.HalfLines != 1 || r.Unvouched != 0 || (r.Unplaced == 0) != kill {
			t.Errorf("killed %t: the chain has %+v, fault %v", kill, r, r.Fault)
		}
	}
}

func TestRotationDropsTheOldest(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log")
	log := Open(path)
	log.rotateAt, log.kept = 1, 2
	for _, id := range []string{"a", "b", "c", "d"} {
		must(t, log.Append(named(id)))
	}
	for suffix, want := range map[string]string{"": "d", ".1": "c", ".2": "b"} {
		if ids, _ := readAll(t, path+suffix); len(ids) != 1 || ids[want] != 1 {
			t.Errorf("log%s holds %v, want %s", suffix, ids, want)
		}
	}
	if ids, _ := readAll(t, path+"*"); len(ids) != 3 {
		t.Errorf("kept %v", ids)
	}
}

func TestAFailedRotationIsReportedAndLosesNothing(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log")
	must(t, os.MkdirAll(filepath.Join(path+".1", "in-the-way"), 0o700))
	log := Open(path)
	log.rotateAt, log.kept = 1, 1
	must(t, log.Append(named("a")))
	err := log.Append(named("b"))
	if ids, _ := readAll(t, path); err == nil || len(ids) != 2 {
		t.Errorf("error %v, records %v", err, ids)
	}
}

func TestTheLogIsPrivate(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("no permission bits")
	}
	path := filepath.Join(t.TempDir(), "state", "log")
	check := func(path string, want os.FileMode) {
		t.Helper()
		info, err := os.Stat(path)
		must(t, err)
		if info.Mode().Perm() != want {
			t.Errorf("%s has mode %v, want %v", path, info.Mode(), want)
		}
	}
	must(t, Open(path).Append(named("a")))
	check(filepath.Dir(path), 0o700)
	check(path, 0o600)
	must(t, os.Chmod(path, 0o644))
	must(t, Open(path).Append(named("b")))
	check(path, 0o600)
}

func TestUnwritablePathsAreReported(t *testing.T) {
	dir := t.TempDir()
	file, link, pipe := filepath.Join(dir, "file"), filepath.Join(dir, "link"), filepath.Join(dir, "pipe")
	must(t, os.WriteFile(file, nil, 0o600))
	paths := []string{dir, filepath.Join(file, "log")}
	if runtime.GOOS != "windows" {
		must(t, os.Symlink(file, link))
		must(t, exec.Command("mkfifo", pipe).Run())
		paths = append(paths, link, pipe)
	}
	for _, path := range paths {
		if err := Open(path).Append(named("a")); err == nil || !strings.Contains(err.Error(), dir) {
			t.Errorf("Append to %s = %v, want an error that names the path", path, err)
		}
	}
	if data, err := os.ReadFile(file); err != nil || len(data) > 0 {
		t.Errorf("the link's target holds %q, %v", data, err)
	}
}
