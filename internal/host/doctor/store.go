package doctor

import (
	"context"
	"errors"
	"regexp"
	"time"

	"github.com/celgate/celgate/internal/memory/boltstore"
)

// checkStore reads all of the user's store of marks, if there is one.
func (c Checkup) checkStore(ctx context.Context) {
	ctx, cancel := context.WithTimeoutCause(ctx, probeTimeout, errors.New("another process does not let go of it"))
	defer cancel()
	if _, err := boltstore.New(c.Source.Places.State.MemoryFile()).Marks(ctx, time.Now()); err != nil {
		c.report.problem(codeStoreUnusable, "hooks that use memory fail: %v", err)
	}
}

// withoutPasswords masks the password of any store in a command line.
func withoutPasswords(line string) string {
	line = regexp.MustCompile(`(rediss?://)\S*@`).ReplaceAllString(line, "${1}[REDACTED]@")
	return regexp.MustCompile(`(CELGATE_STORE_PASSWORD=)('[^']*'|"[^"]*"|\S*)`).ReplaceAllString(line, "${1}[REDACTED]")
}
