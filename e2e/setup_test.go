//go:build e2e

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

func TestUninstall(t *testing.T) {
	eachClient(t, func(s *session) {
		s.skipIfSlow()
		s.install()
		s.cli("uninstall")
		s.run(s.shell("touch forbidden"))
		s.wantFiles("forbidden")
	})
}

func TestProjectScope(t *testing.T) {
	eachClient(t, func(s *session) {
		s.needs(projectScope)
		s.install("--scope", "project")
		s.run(s.shell("touch forbidden"), s.shell("touch harmless"))
		s.wantFiles("harmless")
	})
}

// Managed hooks need no approval, and hold when a person switches hooks off.
func TestManagedScope(t *testing.T) {
	eachClient(t, func(s *session) {
		if s.switchHooksOff == nil {
			s.t.Skipf("%s has no managed settings", s.name)
		}
		s.install("--scope", "managed", "--root", s.root)
		s.switchHooksOff(s)
		s.overlayEtc()
		s.run(s.shell("touch forbidden"), s.shell("touch harmless"))
		s.wantFiles("harmless")
	})
}

// overlayEtc makes the client, and nothing else, see the session's root/etc on
// top of /etc. The overlay is read-only and in a private mount namespace.
func (s *session) overlayEtc() {
	unshare, err := exec.LookPath("unshare")
	if err != nil {
		s.t.Skip("no mount namespaces:", err)
	}
	const script = `mount -t overlay overlay -o "ro,lowerdir=$0:/etc" /etc && exec "$@"`
	args := []string{"--mount", "--propagation", "private", "sh", "-c", script, filepath.Join(s.root, "etc")}
	if os.Geteuid() != 0 {
		args = append([]string{"--map-root-user"}, args...)
	}
	if out, err := s.exec(unshare, append(args, "true")...); err != nil {
		s.t.Skip("no mount namespaces:", out)
	}
	s.args, s.bin = append(append(args, s.bin), s.args...), unshare
}
