package compile_test

import (
	"errors"
	"fmt"
	"log"

	"github.com/celgate/celgate/compile"
	"github.com/celgate/celgate/policy"
)

func ExamplePolicy() {
	p, err := policy.Parse("guard.yaml", []byte(`
hooks:
  - event: pre_tool_use
    if: inptu.command.contains("--force")
    deny: Push to a new branch instead.
`))
	if err != nil {
		log.Fatal(err)
	}
	_, err = compile.Policy(p)
	faults, _ := errors.AsType[policy.Diagnostics](err)
	for _, fault := range faults {
		fmt.Printf("%s: %s; %s\n", fault.Position, fault.Message, fault.Hint)
	}
	// Output: guard.yaml:4:9: unknown name "inptu"; did you mean "input"?
}
