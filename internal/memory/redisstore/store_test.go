package redisstore

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/gomodule/redigo/redis"

	"github.com/celgate/celgate/eval"
	"github.com/celgate/celgate/internal/memory/redistest"
)

var (
	start  = time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)
	scopes = []string{"session/a/"}
	mark   = eval.Mark{Scope: scopes[0], Name: "n", Key: "k", Call: "c", Amount: 2, Expires: start.Add(time.Hour).Local()}
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, url, password string) *Store {
	t.Helper()
	s, err := New(url, password)
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	return s
}

func add(t *testing.T, s *Store) error {
	tx, err := s.Begin(t.Context(), start, scopes)
	if err != nil {
		return err
	}
	defer tx.Close()
	return tx.Commit(nil, []eval.Mark{mark})
}

func TestPasswordsWorkAndAreNeverShown(t *testing.T) {
	server := redistest.Start(t, "--requirepass", "hunter2/@", "--user", "gate", "on", ">hunter3", "~celgate:*", "+@all")
	must(t, add(t, open(t, "redis://:hunter2%2F%40@"+server.Address+"/3", "")))
	must(t, add(t, open(t, server.URL(), "hunter2/@")))
	must(t, add(t, open(t, "redis://gate@"+server.Address, "hunter3")))

	withoutAuth := redistest.Start(t, "--rename-command", "AUTH", "")
	stopped := redistest.Start(t)
	stopped.Kill()
	for _, address := range []string{server.Address, withoutAuth.Address, stopped.Address} {
		err := add(t, open(t, "redis://:hunter4@"+address, ""))
		if err == nil || strings.Contains(err.Error(), "hunter") || !strings.Contains(err.Error(), address) {
			t.Errorf("got %v", err)
		}
	}
	for _, bad := range []string{
		"redis://:hunter%zz@h", "redis://u:1/hunter@h", "redis://u:1?hunter@h", "redis://u:1#hunter@h", "http://:hunter@h", "redis://:hunter@", "hunter",
	} {
		if _, err := New(bad, ""); err == nil || strings.Contains(err.Error(), "hunter") {
			t.Errorf("%s: got %v", bad, err)
		}
	}
}

func certificate(t *testing.T) (certFile, keyFile string) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	must(t, err)
	template := &x509.Certificate{IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, NotAfter: time.Now().Add(time.Hour)}
	cert, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	must(t, err)
	private, err := x509.MarshalPKCS8PrivateKey(key)
	must(t, err)
	certFile, keyFile = filepath.Join(t.TempDir(), "cert.pem"), filepath.Join(t.TempDir(), "key.pem")
	must(t, os.WriteFile(certFile, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: cert}), 0o600))
	must(t, os.WriteFile(keyFile, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private}), 0o600))
	return certFile, keyFile
}

func TestTLSChecksTheCertificate(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux takes its roots from SSL_CERT_FILE")
	}
	for _, trusted := range []bool{true, false} { // the roots are read once, so the first stay in force
		cert, key := certificate(t)
		t.Setenv("SSL_CERT_FILE", cert)
		server := redistest.Start(t, "--port", "0", "--tls-port", "PORT", "--tls-cert-file", cert, "--tls-key-file", key, "--tls-auth-clients", "no")
		if err := add(t, open(t, "rediss://"+server.Address, "")); trusted != (err == nil) || !trusted && !strings.Contains(err.Error(), "x509") {
			t.Errorf("trusted: %v; got %v", trusted, err)
		}
	}
}

func TestAHolderThatFallsSilentIsPassedAndCannotCommit(t *testing.T) {
	server := redistest.Start(t)
	silent, other := open(t, server.URL(), ""), open(t, server.URL(), "")
	silent.lease, other.lease = 50*time.Millisecond, time.Second
	tx, err := silent.Begin(t.Context(), start, scopes)
	must(t, err)
	defer tx.Close()
	must(t, add(t, other))
	if err := tx.Commit(nil, []eval.Mark{mark}); err == nil || !strings.Contains(err.Error(), "others have gone ahead") {
		t.Errorf("got %v", err)
	}
	if marks, err := other.Marks(t.Context(), start); err != nil || len(marks) != 1 || marks[0] != mark {
		t.Errorf("got %+v, %v", marks, err)
	}
}

func TestARestartedServerIsUsedAtOnce(t *testing.T) {
	server := redistest.Start(t)
	s := open(t, server.URL(), "")
	must(t, add(t, s))
	server.Kill()
	server.Restart()
	must(t, add(t, s))
}

func TestEveryKeyExpiresAndClearSparesOthers(t *testing.T) {
	s := open(t, redistest.Start(t).URL(), "")
	must(t, add(t, s))
	conn := s.pool.Get()
	defer func() { must(t, conn.Close()) }()
	keys, err := redis.Strings(conn.Do("KEYS", "*"))
	if must(t, err); len(keys) != 3 {
		t.Errorf("the keys are %q", keys)
	}
	for _, key := range keys {
		if seconds, _ := redis.Int(conn.Do("TTL", key)); seconds < 3600 || seconds > 7200 {
			t.Errorf("%s expires in %d seconds", key, seconds)
		}
	}
	_, err = conn.Do("SET", "theirs", 1)
	must(t, err)
	must(t, s.Clear(t.Context()))
	if keys, _ := redis.Strings(conn.Do("KEYS", "*")); len(keys) != 1 || keys[0] != "theirs" {
		t.Errorf("after clearing, the keys are %q", keys)
	}
}

// Replicas of two releases share a server, so what version 1 wrote must be read for good.
func TestVersion1IsRead(t *testing.T) {
	s := open(t, redistest.Start(t).URL(), "")
	conn := s.pool.Get()
	defer func() { must(t, conn.Close()) }()
	const stored = "n\tk\tc\t2\t1577840400000\tserial"
	for _, command := range [][]any{
		{"ZADD", "celgate:v1:marks:session/a/", 1577840400000, stored},
		{"ZADD", "celgate:v1:index:session/a/", 0, "key\tn\tk\t" + stored, 0, "call\tn\tc\t" + stored},
		{"HSET", "celgate:v1:sums:session/a/", "n", 2, "n\tk", 2},
	} {
		_, err := conn.Do(command[0].(string), command[1:]...)
		must(t, err)
	}
	tx, err := s.Begin(t.Context(), start, scopes)
	must(t, err)
	defer tx.Close()
	for call, want := range map[string]int64{"other": 2, "c": 0} {
		if got, err := tx.Count(eval.Mark{Scope: scopes[0], Name: "n", Key: "k", Call: call}); got != want || err != nil {
			t.Errorf("for call %s: %d, %v", call, got, err)
		}
	}
	must(t, tx.Commit([]eval.Mark{{Scope: scopes[0], Name: "n", Key: "k"}}, nil))
	if keys, _ := redis.Strings(conn.Do("KEYS", "*")); len(keys) > 0 {
		t.Errorf("after erasing, the keys are %q", keys)
	}
}
