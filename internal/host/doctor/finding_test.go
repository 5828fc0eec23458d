package doctor

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/celgate/celgate/internal/released"
)

func TestCodesStayAndAreExplained(t *testing.T) {
	source, err := os.ReadFile("finding.go")
	manual, manualErr := os.ReadFile("../../../docs/doctor.md")
	if err != nil || manualErr != nil {
		t.Fatal(err, manualErr)
	}
	var codes []string
	for _, match := range regexp.MustCompile(`Code = "(.+)"`).FindAllSubmatch(source, -1) {
		if codes = append(codes, string(match[1])); !strings.Contains(string(manual), "`"+string(match[1])+"`") {
			t.Errorf("the manual lacks the code %s", match[1])
		}
	}
	released.Check(t, "doctor", codes)
}
