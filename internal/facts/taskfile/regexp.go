package taskfile

import (
	"regexp"
	"sync"
)

// lazyRegexp compiles a pattern when it is first used. Most processes read no task file.
func lazyRegexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
