package cli

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/celgate/celgate/eval"
	"github.com/celgate/celgate/internal/gate/statedir"
	"github.com/celgate/celgate/internal/memory/boltstore"
	"github.com/celgate/celgate/internal/memory/redisstore"
)

// passwordVariable keeps a store's password out of the command line, which other users can see.
const passwordVariable = "CELGATE_STORE_PASSWORD"

// A storeFlag is --store.
type storeFlag struct{ url string }

// A lastingStore outlives the process.
type lastingStore interface {
	eval.Store
	Marks(ctx context.Context, now time.Time) ([]eval.Mark, error)
	Clear(ctx context.Context) error
}

func (f *storeFlag) register(cmd *cobra.Command, otherwise string) {
	cmd.Flags().StringVar(&f.url, "store", "", "the Redis or Valkey server that keeps marks, as a redis:// or rediss:// `URL` (default: "+otherwise+")")
}

const (
	inStateDir = "a file in the state directory"
	inProcess  = "this process"
)

// named returns the store that the flag names, or nil. It connects to nothing yet.
func (f *storeFlag) named() (lastingStore, error) {
	password := os.Getenv(passwordVariable)
	_ = os.Unsetenv(passwordVariable) // the processes that hooks start have no need of it
	if f.url == "" {
		return nil, nil
	}
	store, err := redisstore.New(f.url, password)
	if err != nil {
		return nil, usageError{fmt.Errorf("--store: %w", err)}
	}
	return store, nil
}

// orUsers returns the store that the flag names, or else the one that this user's hooks share.
func (f *storeFlag) orUsers() (lastingStore, error) {
	if store, err := f.named(); store != nil || err != nil {
		return store, err
	}
	return boltstore.New(statedir.Local().MemoryFile()), nil
}
