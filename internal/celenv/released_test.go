package celenv

import (
	"fmt"
	"testing"

	"github.com/celgate/celgate/internal/released"
)

func TestCELNamesStay(t *testing.T) {
	l, err := sharedLanguage()
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, name := range eventNames {
		names = append(names, fmt.Sprint("variable ", name, " ", NameOf(name).celType()))
	}
	for _, record := range recordTypes() {
		for _, name := range record.fieldNames() {
			field, _ := record.fieldType(name)
			names = append(names, fmt.Sprint("field ", record.celType(), ".", name, " ", field.Type))
		}
	}
	for _, macro := range l.env.Macros() {
		names = append(names, fmt.Sprint("macro ", macro.Function(), " with ", macro.ArgCount(), " arguments"))
	}
	for name, function := range l.funcs {
		for _, overload := range function.OverloadDecls() {
			kind := "function"
			if overload.IsMemberFunction() {
				kind = "method"
			}
			names = append(names, fmt.Sprint(kind, " ", name, " ", overload.ArgTypes(), " ", overload.ResultType()))
		}
	}
	released.Check(t, "cel", names)
}
