package builtin_test

import (
	"testing"

	"github.com/celgate/celgate/compile"
	"github.com/celgate/celgate/eval"
	"github.com/celgate/celgate/policy"
)

func engineOf(t testing.TB, source string) *eval.Engine {
	t.Helper()
	p, err := policy.Load(source)
	if err != nil {
		t.Fatal(err)
	}
	set, err := compile.Policy(p)
	if err != nil {
		t.Fatal(err)
	}
	engine, err := eval.New(set)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := engine.Close(); err != nil {
			t.Error(err)
		}
	})
	return engine
}
