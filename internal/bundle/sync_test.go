//go:build unix

package bundle

import (
	"archive/tar"
	"bufio"
	"bytes"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

func TestAFailedSyncLeavesTheLastGoodBundle(t *testing.T) {
	f := newFleet(t)
	f.publish(f.release(5))
	f.want(f.syncCommand(), 0, "installed")
	f.keepHooksRunning(6)

	good := f.release(6)
	changed := slices.Clone(good.archive)
	changed[len(changed)/2] ^= 1
	plain := httptest.NewServer(f.files(good))
	defer plain.Close()
	with := func(more ...member) http.HandlerFunc { return f.files(f.release(6, more...)) }
	special := func(kind byte) member {
		return member{Header: tar.Header{Typeflag: kind, Name: "policy/x", Linkname: f.signers}}
	}
	for _, tt := range []struct {
		name   string
		server http.HandlerFunc
		want   string
	}{
		{"wrong key", f.files(sign(t, newKey(t, "ed25519"), namespace, good.archive)), "does not allow"},
		{"wrong namespace", f.files(sign(t, f.key, "git", good.archive)), `namespace "git"`},
		{"wrong name", f.files(f.sign(archiveOf(t, numbered("lab", 6)...))), `named "lab"`},
		{"changed byte", f.files(signed{changed, good.signature}), "does not match"},
		{"another's signature", f.files(signed{good.archive, f.release(7).signature}), "does not match"},
		{"no signature", f.files(signed{good.archive, []byte("<html>")}), "not an SSH signature"},
		{"older serial", f.files(f.release(4)), "older than serial 5"},
		{"same serial", f.files(f.release(5, file("policy/x", ""))), "other content"},
		{"truncated file", f.files(signed{good.archive[:100], good.signature}), "does not match"},
		{"truncated, then signed", f.files(f.sign(good.archive[:len(good.archive)-4])), "cut short"},
		{"truncated download", func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", "9999")
			_, _ = w.Write(good.archive)
		}, "unexpected EOF"},
		{"endless download", func(w http.ResponseWriter, _ *http.Request) {
			for err := error(nil); err == nil; {
				_, err = w.Write(make([]byte, 1<<20))
			}
		}, "larger than the limit"},
		{"not found", http.NotFound, "404"},
		{"downgrade", http.RedirectHandler(plain.URL+"/corp.tgz", http.StatusFound).ServeHTTP, "leaves https"},
		{"redirect loop", http.RedirectHandler("/again", http.StatusFound).ServeHTTP, "redirects"},
		{"parent path", with(file("policy/../../../../../../escaped", "")), "not a plain path"},
		{"absolute path", with(file(f.home+"/escaped", "")), "not under policy/"},
		{"link", with(special(tar.TypeSymlink)), "a link"},
		{"hard link", with(special(tar.TypeLink)), "a link"},
		{"too large unpacked", with(file("policy/x", "%s", make([]byte, 32<<20))), "limit of 32 MiB"},
		{"does not compile", with(file("policy/x.yaml", "hooks: [{event: stop, if: inptu.x, deny: x}]")), "inptu"},
		{"needs a Go program", with(file("policy/x.yaml", "hooks: [{event: stop, callback: x}]")), "no callback"},
		{"uses a file outside", with(file("policy/x.yaml", "use: [%s]", f.signers)), "outside"},
		{"empty file", with(file("policy/x.yaml", "")), "is empty"},
		{"newer format", f.files(f.sign(archiveOf(t, file("bundle.json", `{"version":2,"name":[]}`)))), "format version 2"},
	} {
		t.Log(tt.name)
		f.handle(tt.server)
		f.want(f.syncCommand(), 1, tt.want)
		f.wantInForce(5)
		if last := Examine(f.dir).LastSync; !strings.Contains(last.Error, tt.want) || last.Succeeded.IsZero() || strings.Contains(last.Source, "hush") {
			t.Errorf("the record of the sync is %+v", last)
		}
	}
	if !isMissing(filepath.Join(f.home, "escaped")) {
		t.Error("a file left the archive")
	}

	f.handle(func(w http.ResponseWriter, r *http.Request) {
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	})
	f.want(f.syncCommand("--timeout", "300ms"), 1, "timed out after 300ms")

	f.publish(good)
	distrusting := f.syncCommand()
	distrusting.Env = append(distrusting.Env, "SSL_CERT_FILE=")
	f.want(distrusting, 1, "certificate")
	f.wantInForce(5)
	f.want(f.syncCommand(), 0, "installed")
	f.wantInForce(6)
}

func TestETags(t *testing.T) {
	f := newFleet(t)
	sync := func(code int, text string, downloads int64) {
		t.Helper()
		if f.want(f.syncCommand(), code, text); f.downloads.Swap(0) != downloads {
			t.Fatalf("the sync that said %q did not download %d times", text, downloads)
		}
	}
	f.publish(f.release(1))
	sync(0, "installed", 1)
	sync(0, "unchanged", 0)

	// The bundle is published before its signature. Its ETag stays the same.
	two := f.release(2)
	f.publish(signed{two.archive, f.release(1).signature})
	sync(1, "does not match", 1)
	sync(1, "does not match", 1)
	f.publish(two)
	sync(0, "installed", 1)

	// A key is replaced, and the same bundle is signed again.
	f.key = newKey(t, "ed25519")
	write(t, f.signers, "corp "+publicKey(t, f.key))
	sync(1, "does not allow", 1)
	f.publish(f.sign(two.archive))
	sync(0, "unchanged", 1)
	sync(0, "unchanged", 0)
}

func TestAServerMayCallTheArchiveAnEncoding(t *testing.T) {
	f := newFleet(t)
	files := f.files(f.release(1))
	f.handle(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, ".tgz") {
			w.Header().Set("Content-Encoding", "gzip")
		}
		files(w, r)
	})
	f.want(f.syncCommand(), 0, "installed")
}

func TestAKillAtAnyPoint(t *testing.T) {
	const rounds = 16
	f, random := newFleet(t), rand.New(rand.NewPCG(1, 2))
	// start returns once the sync has all that it needs from the server.
	start := func(serial int) *exec.Cmd {
		files, fetched := f.files(f.release(serial)), make(chan struct{})
		f.handle(func(w http.ResponseWriter, r *http.Request) {
			if files(w, r); strings.HasSuffix(r.URL.Path, ".sig") {
				f.handle(files)
				close(fetched)
			}
		})
		cmd := f.syncCommand()
		must(t, cmd.Start())
		select {
		case <-fetched:
		case <-time.After(time.Minute):
			t.Fatal("the sync fetched nothing")
		}
		return cmd
	}
	first, began := start(1), time.Now()
	must(t, first.Wait())
	duration := time.Since(began)
	f.keepHooksRunning(rounds)
	for serial := 2; serial <= rounds; serial++ {
		cmd := start(serial)
		time.Sleep(time.Duration(random.Int64N(int64(duration))))
		_, _ = cmd.Process.Kill(), cmd.Wait()
		if answer := f.hook(); serialIn(answer) < serial-1 {
			t.Fatalf("after a kill on the way to serial %d, a hook says: %s", serial, answer)
		}
		f.want(f.syncCommand(), 0, "corp, serial")
		f.wantInForce(serial)
	}
}

func TestSyncsAtOnce(t *testing.T) {
	const rounds, syncs = 3, 4
	f := newFleet(t)
	for round := range rounds {
		var commands []*exec.Cmd
		for i := 1; i <= syncs; i++ {
			release, name := f.release(round*syncs+i), filepath.Join(t.TempDir(), "corp.tgz")
			write(t, name, string(release.archive))
			write(t, name+".sig", string(release.signature))
			commands = append(commands, f.command("bundle", "sync", name, "--signers", f.signers, "--dir", f.dir))
		}
		for _, cmd := range slices.Backward(commands) {
			cmd.Stderr = new(bytes.Buffer)
			must(t, cmd.Start())
		}
		for _, cmd := range commands {
			if err := cmd.Wait(); err != nil && !strings.Contains(cmd.Stderr.(*bytes.Buffer).String(), "older than") {
				t.Errorf("%v: %s", err, cmd.Stderr)
			}
		}
		if f.wantInForce((round + 1) * syncs); round == 0 { // the first round races to make the directory
			f.keepHooksRunning(rounds * syncs)
		}
	}
}

func TestASyncGivesUpWaitingForAnother(t *testing.T) {
	f := newFleet(t)
	unlock, err := place(f.dir).lock(t.Context())
	must(t, err)
	defer unlock()
	f.want(f.syncCommand("--timeout", "100ms"), 1, "another sync")
}

func TestServePicksUpANewBundle(t *testing.T) {
	f := newFleet(t)
	f.publish(f.release(1))
	f.want(f.syncCommand(), 0, "installed")
	serve := f.command("serve", "--policy", f.dir, "--listen", "127.0.0.1:0")
	stderr, err := serve.StderrPipe()
	must(t, err)
	must(t, serve.Start())
	defer func() { _, _ = serve.Process.Signal(syscall.SIGTERM), serve.Wait() }()
	var address string
	for lines := bufio.NewScanner(stderr); address == "" && lines.Scan(); {
		_, address, _ = strings.Cut(lines.Text(), "address=")
	}
	f.publish(f.release(2))
	f.want(f.syncCommand(), 0, "installed")
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(50 * time.Millisecond) {
		response, err := http.Post("http://"+address+"/v1/hook/claude", "application/json", strings.NewReader(call))
		must(t, err)
		answer, _ := io.ReadAll(response.Body)
		must(t, response.Body.Close())
		if serial := serialIn(string(answer)); serial == 2 {
			return
		} else if serial != 1 || time.Now().After(deadline) {
			t.Fatalf("serve says: %s", answer)
		}
	}
}

func TestOldVersionsStayForADayAndThePreviousForLonger(t *testing.T) {
	f := newFleet(t)
	versions := func() (serials string) {
		dirs, _ := filepath.Glob(filepath.Join(f.dir, "celgate-bundle", "*-*"))
		for _, dir := range dirs {
			serials += filepath.Base(dir)[:1]
		}
		return serials
	}
	for i, want := range []string{"1", "12", "123", "34", "345"} {
		if want == "34" {
			dirs, _ := filepath.Glob(filepath.Join(f.dir, "celgate-bundle", "*"))
			for _, dir := range dirs {
				must(t, os.Chtimes(dir, time.Time{}, time.Now().Add(-keepRetired-time.Minute)))
			}
		}
		f.publish(f.release(i + 1))
		if f.want(f.syncCommand(), 0, "installed"); versions() != want {
			t.Fatalf("the versions are %s, want %s", versions(), want)
		}
	}
}
