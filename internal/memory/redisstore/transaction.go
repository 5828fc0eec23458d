package redisstore

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/gomodule/redigo/redis"

	"github.com/celgate/celgate/eval"
	"github.com/celgate/celgate/internal/memory"
)

// unlockTimeout bounds giving up the scopes, which the end of the lease would do as well.
const unlockTimeout = 250 * time.Millisecond

// A transaction waits in a queue for each of its scopes, so that none starves.
type transaction struct {
	store    *Store
	ctx      context.Context
	conn     redis.Conn
	token    string
	now      time.Time
	scopes   redis.Args // their number, and then their names
	unlocked bool
}

// Begin implements [eval.Store].
func (s *Store) Begin(ctx context.Context, now time.Time, scopes []string) (eval.Transaction, error) {
	conn, err := s.pool.GetContext(ctx)
	if err != nil {
		return nil, s.describe(err)
	}
	t := &transaction{store: s, ctx: ctx, conn: conn, token: rand.Text(), now: now, scopes: redis.Args{len(scopes)}.AddFlat(scopes)}
	if err := t.lock(); err != nil {
		t.Close()
		return nil, err
	}
	return t, nil
}

func (t *transaction) lock() error {
	for {
		if granted, err := redis.Bool(t.run("lock", t.scopes)); granted || err != nil {
			return err
		}
		// Whoever leaves wakes the next. The timeout renews the lease, and finds a holder that has died.
		timeout := strconv.FormatFloat((t.store.lease / 5).Seconds(), 'f', 3, 64)
		if _, err := redis.DoContext(t.conn, t.ctx, "BLPOP", prefix+"wake:"+t.token, timeout); err != nil {
			return t.store.describe(fmt.Errorf("waiting for other calls: %w", t.cause(err)))
		}
	}
}

// cause prefers the context's account of why an exchange was cut off.
func (t *transaction) cause(err error) error {
	if deadline, ok := t.ctx.Deadline(); ok && !time.Now().Before(deadline) {
		<-t.ctx.Done() // the connection's own deadline can pass a moment sooner
	}
	if t.ctx.Err() != nil {
		return context.Cause(t.ctx)
	}
	return err
}

func (t *transaction) run(operation string, args redis.Args) (any, error) {
	common := redis.Args{prefix, operation, t.token, t.store.lease.Milliseconds(), t.now.UnixMilli()}
	reply, err := t.store.script.DoContext(t.ctx, t.conn, append(common, args...)...)
	if err != nil {
		return nil, t.store.describe(t.cause(err))
	}
	return reply, nil
}

func (t *transaction) Count(like eval.Mark) (sum int64, err error) {
	amounts, err := redis.Int64s(t.run("count", redis.Args{like.Scope, like.Name, like.Key, like.Call}))
	for i, amount := range amounts {
		if i > 0 {
			amount = -amount
		}
		sum += amount
	}
	return sum, err
}

func (t *transaction) Size(scope string) (int, error) {
	return redis.Int(t.run("size", redis.Args{scope}))
}

func (t *transaction) Commit(erase, add []eval.Mark) error {
	args := redis.Args{}.Add(t.scopes...).Add(len(erase))
	for _, like := range erase {
		args = args.Add(like.Scope, like.Name, like.Key, like.Call)
	}
	args = args.Add(len(add))
	for i, m := range add {
		args = args.Add(m.Scope, formatMark(m, t.token+strconv.Itoa(i)), memory.Retention(t.now, m.Expires).Milliseconds())
	}
	stored, err := redis.Bool(t.run("commit", args))
	if err == nil && !stored {
		err = t.store.describe(errors.New("this call was silent for too long, and others have gone ahead of it"))
	}
	t.unlocked = stored
	return err
}

// Close also leaves the queues after the context has ended, since those behind would otherwise wait out the lease.
func (t *transaction) Close() {
	defer func() { _ = t.conn.Close() }()
	if t.unlocked {
		return
	}
	var cancel context.CancelFunc
	t.ctx, cancel = context.WithTimeout(context.WithoutCancel(t.ctx), unlockTimeout)
	defer cancel()
	if t.conn.Err() != nil {
		_ = t.conn.Close()
		t.conn, _ = t.store.pool.GetContext(t.ctx) // after a failure, every use of it fails
	}
	_, _ = t.run("unlock", t.scopes)
}
