package mcpproxy

import lru "github.com/hashicorp/golang-lru/v2"

// recent is a map of bounded size that forgets what was used longest ago. Goroutines may share it.
type recent[V any] = lru.Cache[string, V]

func newRecent[V any](size int) *recent[V] {
	cache, _ := lru.New[string, V](size) // it fails only if the size is not positive
	return cache
}
