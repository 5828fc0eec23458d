// Package count words numbers for people.
package count

import (
	"fmt"
	"strconv"
)

// Of returns a count with its noun, as in "1 event" and "1,200 events".
func Of(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Number(n) + " " + noun
}

// Number returns a count with commas between its thousands.
func Number(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", Number(n/1000), n%1000)
}
