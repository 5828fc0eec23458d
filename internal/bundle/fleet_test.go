//go:build unix

package bundle

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// A fleet is a publisher with a key and an HTTPS server, and one machine that runs the real program.
type fleet struct {
	*testing.T
	home, dir, signers, key string
	server                  *httptest.Server

	handler   atomic.Pointer[http.HandlerFunc]
	downloads atomic.Int64 // of bundles, in full
}

func newFleet(t *testing.T) *fleet {
	home := t.TempDir()
	f := &fleet{T: t, home: home, dir: filepath.Join(home, "etc"), signers: filepath.Join(home, "signers"), key: newKey(t, "ed25519")}
	write(t, f.signers, "corp "+publicKey(t, f.key))
	f.server = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { (*f.handler.Load())(w, r) }))
	f.server.Config.ErrorLog = log.New(io.Discard, "", 0) // clients get killed
	f.server.StartTLS()
	t.Cleanup(f.server.Close)
	write(t, filepath.Join(home, "ca.pem"), string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: f.server.Certificate().Raw})))
	return f
}

func (f *fleet) handle(h http.HandlerFunc) { f.handler.Store(&h) }

func (f *fleet) publish(s signed) { f.handle(f.files(s)) }

func (f *fleet) files(s signed) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		content, etag := s.archive, `"`+hash(s.archive)+`"`
		if strings.HasSuffix(r.URL.Path, ".sig") {
			content = s.signature
		} else if w.Header().Set("ETag", etag); r.Header.Get("If-None-Match") != etag {
			f.downloads.Add(1)
		}
		http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(content))
	}
}

func (f *fleet) sign(archive []byte) signed { return sign(f.T, f.key, namespace, archive) }

func (f *fleet) release(serial int, more ...member) signed {
	return f.sign(archiveOf(f.T, append(numbered("corp", serial), more...)...))
}

// numbered is a policy of three files, which gives its serial as a reason only if all three are of that serial.
func numbered(name string, serial int) []member {
	return []member{
		file("bundle.json", `{"version":1,"name":%q,"serial":%d}`, name, serial),
		file("policy/a.yaml", "use: [{from: parts/b.yaml, params: {serial: %d}}]", serial),
		file("policy/parts/b.yaml", `{params: {serial: 0}, hooks: [{event: pre_tool_use, if: params.serial == %[1]d,
  command: [sh, "${CELGATE_POLICY_DIR}/guard.sh", "%[1]d"]}]}`, serial),
		file("policy/parts/guard.sh", `[ "$1" = %d ] && echo "serial $1" >&2 && exit 2`, serial),
	}
}

func (f *fleet) command(args ...string) *exec.Cmd {
	cmd := exec.Command("celgate", args...)
	cmd.Dir, cmd.Env = f.home, []string{
		"HOME=" + f.home, "PATH=" + os.Getenv("PATH"), "SSL_CERT_FILE=" + filepath.Join(f.home, "ca.pem"),
		"GORACE=atexit_sleep_ms=0", // or each process would wait a second before it exits
	}
	return cmd
}

func (f *fleet) syncCommand(flags ...string) *exec.Cmd {
	return f.command(append([]string{"bundle", "sync", f.server.URL + "/corp.tgz?token=hush", "--signers", f.signers, "--dir", f.dir}, flags...)...)
}

func (f *fleet) want(cmd *exec.Cmd, code int, text string) {
	f.Helper()
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != code || !bytes.Contains(out, []byte(text)) || bytes.Contains(out, []byte("hush")) {
		f.Fatalf("%s: %v, want exit %d and %q:\n%s", cmd.Args[1:3], err, code, text, out)
	}
}

const call = `{"hook_event_name":"PreToolUse","session_id":"s","tool_name":"Bash","tool_input":{"command":"ls"}}`

func (f *fleet) hook() string {
	cmd := f.command("hook", "--host", "claude", "--policy", f.dir)
	cmd.Stdin = strings.NewReader(call)
	out, _ := cmd.CombinedOutput()
	return string(out)
}

// serialIn returns the serial of the whole policy that gave an answer, or 0.
func serialIn(answer string) (serial int) {
	if found := regexp.MustCompile(`serial (\d+)`).FindStringSubmatch(answer); found != nil {
		serial, _ = strconv.Atoi(found[1])
	}
	return serial
}

func (f *fleet) wantInForce(serial int) {
	f.Helper()
	if answer := f.hook(); serialIn(answer) != serial {
		f.Fatalf("want serial %d in force, and a hook says: %s", serial, answer)
	}
}

// keepHooksRunning checks until the test ends that every hook sees a whole policy, and never an older one.
func (f *fleet) keepHooksRunning(highest int) {
	var done atomic.Bool
	var hooks sync.WaitGroup
	hooks.Go(func() {
		for last := 1; !done.Load(); {
			answer := f.hook()
			if serial := serialIn(answer); serial < last || serial > highest {
				f.Errorf("after serial %d, a hook says: %s", last, answer)
				return
			}
			last = serialIn(answer)
		}
	})
	f.Cleanup(func() { done.Store(true); hooks.Wait() })
}

// A member is an entry of an archive that is made without the rules of build.
type member struct {
	tar.Header
	content string
}

func file(name, format string, args ...any) member {
	content := fmt.Sprintf(format, args...)
	return member{tar.Header{Typeflag: tar.TypeReg, Name: name, Mode: 0o644, Size: int64(len(content))}, content}
}

func tarOf(t testing.TB, members ...member) []byte {
	var out bytes.Buffer
	w := tar.NewWriter(&out)
	for _, m := range members {
		must(t, w.WriteHeader(&m.Header))
		_, err := io.WriteString(w, m.content)
		must(t, err)
	}
	must(t, w.Close())
	return out.Bytes()
}

func zipped(data []byte) []byte {
	var out bytes.Buffer
	w, _ := gzip.NewWriterLevel(&out, gzip.BestSpeed)
	_, _ = w.Write(data) // a buffer takes everything
	_ = w.Close()
	return out.Bytes()
}

func archiveOf(t testing.TB, members ...member) []byte { return zipped(tarOf(t, members...)) }

func keygen(t *testing.T, stdin []byte, args ...string) ([]byte, error) {
	if _, err := exec.LookPath("ssh-keygen"); err != nil {
		t.Skip("ssh-keygen is not installed")
	}
	cmd := exec.Command("ssh-keygen", args...)
	cmd.Stdin, cmd.Env = bytes.NewReader(stdin), append(os.Environ(), "SSH_AUTH_SOCK=")
	return cmd.Output()
}

func newKey(t *testing.T, kind string) string {
	key := filepath.Join(t.TempDir(), "key")
	_, err := keygen(t, nil, "-q", "-t", kind, "-N", "", "-C", "a comment", "-f", key)
	must(t, err)
	return key
}

func publicKey(t *testing.T, key string) string {
	data, err := os.ReadFile(key + ".pub")
	must(t, err)
	return string(data)
}

func sign(t *testing.T, key, namespace string, archive []byte) signed {
	signature, err := keygen(t, archive, "-Y", "sign", "-f", key, "-n", namespace)
	must(t, err)
	return signed{archive, signature}
}

func write(t *testing.T, name, content string) {
	t.Helper()
	must(t, os.WriteFile(name, []byte(content), 0o644))
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
