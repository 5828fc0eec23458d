package mcpproxy

import (
	"context"
	"errors"
	"sync/atomic"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/celgate/celgate/internal/gate"
	"github.com/celgate/celgate/internal/host/wording"
	"github.com/celgate/celgate/internal/mcpproxy/wire"
)

// A server may answer a call with a task, and give the output later. Up to revision 2025-11-25 the task
// is a member of the result, and tasks/result has the output. Since then the result is the task itself,
// and the output is a member of it, in tasks/get and in notifications.

// How many tasks a session knows the call of, and how large those calls may be together.
const (
	maxTasks     = 10_000
	maxTaskBytes = 2 * wire.MaxBytes
)

// tasks has the call that started each task. A finished task stays, since a client may fetch it again.
type tasks struct {
	byID  *lru.Cache[string, taskCall]
	bytes atomic.Int64
}

type taskCall struct {
	*call
	bytes int64
}

func newTasks() *tasks {
	t := &tasks{}
	t.byID, _ = lru.NewWithEvict(maxTasks, func(_ string, gone taskCall) { t.bytes.Add(-gone.bytes) }) // the size is positive
	return t
}

func (t *tasks) add(id string, c *call, bytes int) {
	t.byID.Remove(id)
	t.byID.Add(id, taskCall{c, int64(bytes)})
	for t.bytes.Add(int64(bytes)); t.bytes.Load() > maxTaskBytes && t.byID.Len() > 1; {
		t.byID.RemoveOldest()
	}
}

func (t *tasks) callOf(id string) (_ *call, known bool) {
	found, known := t.byID.Get(id)
	return found.call, known
}

// Without its call, hooks that guard one tool's output would not be run.
var errUnknownTask = errors.New(wording.Withheld + " " + wording.Unchecked("this proxy did not see the call that started the task"))

// taskIn returns the task that a call's response announces, or nil.
func taskIn(response *wire.Message) wire.Object {
	switch {
	case response.Failed:
		return nil
	case response.Body.Text("resultType") == "task":
		return response.Body
	case response.Body.Object("task").Has("taskId"):
		return response.Body.Object("task")
	}
	return nil
}

// checkTasks judges a response that is a task, has one, or lists some.
func (x *exchange) checkTasks(response *wire.Message) *wire.Message {
	if response.Failed {
		return response
	}
	listed, err := response.Body.Objects("tasks")
	if err != nil {
		return wire.NewError(response.ID, err)
	}
	body := x.checkTask(x.ctx, response.Body, x.failOverdue)
	if task := body.Object("task"); task != nil {
		body = body.With("task", x.checkTask(x.ctx, task, x.failOverdue))
	}
	for i, task := range listed {
		listed[i] = x.checkTask(x.ctx, task, x.failOverdue)
	}
	if listed != nil {
		body = body.With("tasks", listed)
	}
	return response.WithBody(body)
}

// checkTaskResult judges the response to tasks/result, which is what the call itself would have had.
func (x *exchange) checkTaskResult(response *wire.Message) *wire.Message {
	c, known := x.tasks.callOf(x.request.Body.Text("taskId"))
	switch {
	case known:
		return x.checkResponse(c, response)
	case response.Failed:
		return response.WithBody(errorSaying(output{body: response.Body}, errUnknownTask.Error()).body)
	}
	return wire.NewError(response.ID, errUnknownTask)
}

// checkTask returns a task with what the client may have of its result, its error and its status message.
func (s *session) checkTask(ctx context.Context, task wire.Object, overdue func(*gate.Refusal)) wire.Object {
	message := task.Text("statusMessage")
	onlyMessageTells := message != "" && task.Text("status") == "failed" && !task.Has("error")
	c, known := s.tasks.callOf(task.Text("taskId"))
	if !known && (task.Has("result") || task.Has("error") || onlyMessageTells) {
		return task.Without("result", "statusMessage").With("status", "failed").With("error", wire.ErrorBody(errUnknownTask))
	}
	judge := outputCheck{s, c, overdue}
	for _, name := range []string{"result", "error"} {
		if !task.Has(name) {
			continue
		}
		body := task.Object(name)
		if out, changed := judge.check(ctx, output{body, name == "error"}); changed || body == nil {
			task, message = task.With(name, out.body).Without("statusMessage"), "" // the message may repeat the output
		}
	}
	if onlyMessageTells {
		out, _ := judge.check(ctx, output{wire.Object{}.With("message", message), true})
		message = out.body.Text("message")
	}
	if message != "" {
		task = task.With("statusMessage", wording.Masked(message))
	}
	return task
}
