package configtree

import (
	"strconv"
	"strings"
	"time"
)

// Days reads a duration that is a whole number of days, such as 7d.
func Days(text string) (time.Duration, bool) {
	number, inDays := strings.CutSuffix(strings.TrimSpace(text), "d")
	days, err := strconv.ParseUint(number, 10, 16)
	return time.Duration(days) * 24 * time.Hour, inDays && err == nil && days > 0
}
