package layers

import (
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/celgate/celgate/policy"
)

// meanwhile repeats change until the test ends.
func meanwhile(t *testing.T, change func()) {
	var done atomic.Bool
	var running sync.WaitGroup
	running.Go(func() {
		for !done.Load() {
			change()
		}
	})
	t.Cleanup(func() { done.Store(true); running.Wait() })
}

func TestTrustHoldsWhileItIsRenewed(t *testing.T) {
	m := newMachine(t, map[string]string{"repo/.celgate/p.yaml": hooks("allow: fine")})
	m.trust()
	p, _ := policy.Load(m.path("repo/.celgate"))
	meanwhile(t, func() { _, _ = m.stack("repo").Trust(m.path("repo"), p) })
	for range 300 {
		if why := m.whyUntrusted("repo"); why != "" {
			t.Fatal(why)
		}
	}
}

func TestFileThatIsSwappedInIsNeverTrusted(t *testing.T) {
	m := newMachine(t, map[string]string{"repo/.celgate/p.yaml": hooks("allow: read"), "user/p.yaml": "recommended: false"})
	m.trust()
	meanwhile(t, func() {
		for _, reason := range []string{"swapped in", "read"} {
			_ = os.WriteFile(m.path("next"), []byte(hooks("allow: "+reason)), 0o600)
			_ = os.Rename(m.path("next"), m.path("repo/.celgate/p.yaml"))
		}
	})
	for range 2000 {
		for _, file := range m.load("repo").Files {
			if slices.ContainsFunc(file.Hooks, func(h policy.Hook) bool { return h.Allow == "swapped in" }) {
				t.Fatal("a policy that nobody has read approves calls")
			}
		}
	}
}

func TestTrustPinsWhatWasRead(t *testing.T) {
	m := newMachine(t, map[string]string{"repo/.celgate/p.yaml": hooks("allow: read")})
	p, _ := policy.Load(m.path("repo/.celgate"))
	m.write("repo/.celgate/p.yaml", hooks("allow: swapped in"))
	if _, err := m.stack("repo").Trust(m.path("repo"), p); err != nil || m.whyUntrusted("repo") == "" {
		t.Errorf("the later content is trusted (%v)", err)
	}
}

func TestLostSystemPolicyIsAFault(t *testing.T) {
	for _, blank := range []string{"", " \r\n", "\ufeff", "\xff\xfe"} {
		if p := newMachine(t, map[string]string{"system/p.yaml": blank}).stack("repo").Load(); len(p.Faults) == 0 {
			t.Errorf("a system file of %q loads", blank)
		}
		if p := newMachine(t, map[string]string{"user/p.yaml": blank}).load("repo"); Notice(p) == "" {
			t.Errorf("nobody is told of a user's file of %q", blank)
		}
	}
	if p := newMachine(t, map[string]string{"system/p.yaml": "use: [../used.yaml]", "used.yaml": ""}).stack("repo").Load(); len(p.Faults) == 0 {
		t.Error("a system policy that uses an empty file loads")
	}
	if p := newMachine(t, map[string]string{"system/p.yaml": "# meant"}).load("repo"); Notice(p) != "" {
		t.Errorf("a comment gives the notice %q", Notice(p))
	}
}
