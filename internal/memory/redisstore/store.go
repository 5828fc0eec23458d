// Package redisstore keeps marks in Redis or Valkey, for processes that share no disk.
// store.lua has the layout of the keys, and all that runs in the server.
package redisstore

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/gomodule/redigo/redis"

	"github.com/celgate/celgate/eval"
)

//go:embed store.lua
var source string

const (
	// prefix starts every key, and holds the version of the format.
	prefix = "celgate:v1:"

	// lease is how long a process that has died, or is frozen, keeps others from its scopes.
	lease = 5 * time.Second

	// answerTimeout bounds one exchange with the server.
	answerTimeout = 5 * time.Second

	maxIdle = 16 // connections
)

// A Store is a server. It connects when it is first used, and again whenever a connection is lost.
type Store struct {
	address string // without credentials, for messages
	pool    *redis.Pool
	script  *redis.Script
	lease   time.Duration
}

// New returns the store at a redis:// or rediss:// URL. The password serves if the URL has none.
// No error of this package shows either.
func New(rawURL, password string) (*Store, error) {
	u, err := url.Parse(rawURL)
	if err != nil || !isServer(u) {
		return nil, errors.New("a store is redis://[USER:PASSWORD@]HOST[:PORT][/DATABASE], or rediss:// for TLS, " +
			"with any special characters of the password percent-encoded")
	}
	if _, has := u.User.Password(); !has && password != "" {
		u.User = url.UserPassword(u.User.Username(), password)
	}
	return &Store{address: u.Scheme + "://" + u.Host + u.Path, script: redis.NewScript(1, source), lease: lease, pool: &redis.Pool{
		MaxIdle: maxIdle,
		DialContext: func(ctx context.Context) (redis.Conn, error) {
			return redis.DialURLContext(ctx, u.String(), redis.DialConnectTimeout(answerTimeout), redis.DialTLSHandshakeTimeout(answerTimeout),
				redis.DialReadTimeout(answerTimeout), redis.DialWriteTimeout(answerTimeout))
		},
		// The server may have been restarted since.
		TestOnBorrowContext: func(ctx context.Context, conn redis.Conn, _ time.Time) error {
			_, err := redis.DoContext(conn, ctx, "PING")
			return err
		},
	}}, nil
}

// isServer refuses a URL with anything left over, which may be the rest of a password.
func isServer(u *url.URL) bool {
	database := strings.TrimPrefix(u.Path, "/")
	return (u.Scheme == "redis" || u.Scheme == "rediss") && u.Hostname() != "" && strings.Trim(database, "0123456789") == "" &&
		u.RawQuery == "" && u.Fragment == ""
}

// Close closes the idle connections.
func (s *Store) Close() error { return s.pool.Close() }

// describe names the server in an error. It never passes on a refusal of AUTH as it is,
// since a server that does not know the command repeats its arguments.
func (s *Store) describe(err error) error {
	switch {
	case err == nil:
		return nil
	case strings.Contains(err.Error(), "with args beginning with"):
		err = errors.New(strings.TrimRight(strings.Split(err.Error(), "with args")[0], ", "))
	}
	return fmt.Errorf("%s: %w", s.address, err)
}

// Marks returns all marks that have not expired.
func (s *Store) Marks(ctx context.Context, now time.Time) (marks []eval.Mark, err error) {
	const setPrefix = prefix + "marks:"
	seen := map[string]bool{} // a scan may give a key twice
	err = s.scan(ctx, setPrefix, func(conn redis.Conn, key string) error {
		if seen[key] {
			return nil
		}
		seen[key] = true
		members, err := redis.Strings(redis.DoContext(conn, ctx, "ZRANGEBYSCORE", key, fmt.Sprint("(", now.UnixMilli()), "+inf"))
		for _, member := range members {
			m, ok := parseMark(member)
			if !ok {
				return fmt.Errorf("%s is damaged: run 'celgate memory clear --all' with this --store to start afresh", key)
			}
			m.Scope = strings.TrimPrefix(key, setPrefix)
			marks = append(marks, m)
		}
		return err
	})
	return marks, err
}

// Clear removes all marks, and no key that is not celgate's.
func (s *Store) Clear(ctx context.Context) error {
	return s.scan(ctx, prefix, func(conn redis.Conn, key string) (err error) {
		if kind, scope, _ := strings.Cut(strings.TrimPrefix(key, prefix), ":"); kind == "marks" || kind == "index" || kind == "sums" {
			_, err = redis.DoContext(conn, ctx, "DEL", prefix+"marks:"+scope, prefix+"index:"+scope, prefix+"sums:"+scope)
		}
		return err
	})
}

func (s *Store) scan(ctx context.Context, start string, visit func(conn redis.Conn, key string) error) (err error) {
	defer func() { err = s.describe(err) }()
	conn, err := s.pool.GetContext(ctx)
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close() }()
	for cursor, more := "0", true; more; more = cursor != "0" {
		var keys []string
		reply, err := redis.Values(redis.DoContext(conn, ctx, "SCAN", cursor, "MATCH", start+"*", "COUNT", 1000))
		if err != nil {
			return err
		}
		if _, err := redis.Scan(reply, &cursor, &keys); err != nil {
			return err
		}
		for _, key := range keys {
			if err := visit(conn, key); err != nil {
				return err
			}
		}
	}
	return nil
}

func formatMark(m eval.Mark, serial string) string {
	return fmt.Sprintf("%s\t%s\t%s\t%d\t%d\t%s", m.Name, m.Key, m.Call, m.Amount, m.Expires.UnixMilli(), serial)
}

func parseMark(text string) (m eval.Mark, ok bool) {
	words := strings.Split(text, "\t")
	if len(words) != 6 {
		return m, false
	}
	amount, badAmount := strconv.ParseInt(words[3], 10, 64)
	expiry, badExpiry := strconv.ParseInt(words[4], 10, 64)
	return eval.Mark{Name: words[0], Key: words[1], Call: words[2], Amount: amount, Expires: time.UnixMilli(expiry)}, badAmount == nil && badExpiry == nil
}
