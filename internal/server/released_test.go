package server

import (
	"maps"
	"slices"
	"testing"

	"github.com/celgate/celgate/internal/released"
)

func TestRoutesStay(t *testing.T) {
	released.Check(t, "routes", slices.Collect(maps.Keys(new(Server).routes())))
}
