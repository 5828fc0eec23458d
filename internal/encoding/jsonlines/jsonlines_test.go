package jsonlines

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/celgate/celgate/internal/encoding/jsonval"
)

func TestLinesKeepTheirNumbers(t *testing.T) {
	input := "\ufeff{}\r\n\n \t\n\ufeff{1}\nprose\n{" + strings.Repeat(" ", jsonval.MaxBytes) + "}\n{2}"
	var got []string
	for batch, err := range Read(t.Context(), []string{"-"}, strings.NewReader(input)) {
		if err != nil {
			t.Fatal(err)
		}
		for _, line := range batch.Lines {
			got = append(got, fmt.Sprintf("%d %s %v", line.Number, line.Text, line.Err))
		}
	}
	want := []string{"1 {} <nil>", "4 {1} <nil>", "5  not a JSON object", "6  " + jsonval.ErrTooLarge.Error(), "7 {2} <nil>"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestVisitsComeInOrderAndCanEndAnEndlessInput(t *testing.T) {
	endless := func(yield func(int, error) bool) {
		for n := 0; yield(n, nil); {
			n++
		}
	}
	enough, next := errors.New("enough"), 0
	err := InParallel(endless, func(n int) int { return n }, func(n int) error {
		if n != next {
			t.Errorf("got batch %d, want %d", n, next)
		}
		if next++; next == 1000 {
			return enough
		}
		return nil
	})
	if !errors.Is(err, enough) || next != 1000 {
		t.Errorf("%v after %d batches", err, next)
	}
}
