package gate

import (
	"strconv"
	"testing"
	"testing/synctest"
	"time"
)

func TestOldNotesMakeRoomForNewOnes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var w withheldInMemory
		note := func(thread string, fits bool) {
			t.Helper()
			if err := w.NoteWithheld(thread, "why"); (err == nil) != fits {
				t.Fatalf("noting %s gave %v", thread, err)
			}
		}
		for i := range maxWithheld - 1 {
			note(strconv.Itoa(i), true)
		}
		time.Sleep(withheldLifetime)
		note("recent", true)
		note("recent", true) // in place of the first
		note("new", false)

		time.Sleep(time.Second)
		note("new", true)
		for thread, want := range map[string]bool{"0": false, "recent": true, "new": true} {
			if _, found := w.TakeWithheld(thread); found != want {
				t.Errorf("the note of %s is found: %t, want %t", thread, found, want)
			}
		}
	})
}
