//go:build linux

package actions_test

import (
	"testing"
	"time"

	"github.com/celgate/celgate/policy"
)

func bash(script string) *policy.Command {
	return &policy.Command{Argv: []string{"bash", "-c", script}}
}

func TestAnswerThatOutlivesItsProcessIsNotLost(t *testing.T) {
	for name, script := range map[string]string{
		"a slow filter":         `exec > >(sleep 0.2; cat); ` + block,
		"a very slow filter":    `exec > >(sleep 1.5; cat); ` + block,
		"two filters":           `exec > >((sleep 1.5; cat) | cat); ` + block,
		"a job that is in time": `(sleep 0.2; ` + block + `) &`,
		"a job that is awaited": `(sleep 1.5; ` + block + `) & wait $!`,
	} {
		t.Run(name, func(t *testing.T) {
			wantAnswer(t, mustRun(t, runnerFor(t, policy.Hook{Command: bash(script)}), ls()), nil, "deny")
		})
	}
}

func TestFilterThatNeverAnswersIsAFailure(t *testing.T) {
	hook := policy.Hook{Command: bash(`exec > >(sleep 600; cat); ` + block), Timeout: 1500 * time.Millisecond}
	_, err := runnerFor(t, hook).Run(t.Context(), ls(), nil)
	wantError(t, err, "timed out")
}

func TestSilentHookMayLeaveAJobBehind(t *testing.T) {
	// The job ends once its output is closed.
	hook := policy.Hook{Command: bash(`(while echo; do sleep 0.1; done) &`)}
	if answer := mustRun(t, runnerFor(t, hook), ls()); answer.Decision != "" {
		t.Errorf("got %+v, want no opinion", answer)
	}
}
