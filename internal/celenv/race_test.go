//go:build race

package celenv

const raceDetector = true
