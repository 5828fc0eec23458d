package mcpproxy

import (
	"crypto/rand"
	"strings"
	"sync"
	"time"

	"github.com/celgate/celgate/internal/gate/approval"
	"github.com/celgate/celgate/internal/mcpproxy/wire"
)

const (
	// questionLifetime is how long a person has to answer.
	questionLifetime = 10 * time.Minute

	// maxTickets is how many tickets a session honours. Past it, the oldest question is asked again.
	maxTickets = 1000

	// tokenPrefix starts the id of a question and the name of a ticket. The rest is
	// random, and never reaches the server, which therefore cannot forge an answer.
	tokenPrefix = "celgate-ask-"
)

// questions are those that a session has put to its client.
type questions struct {
	withdrawn chan struct{} // closed once no answer can come
	withdraw  func()

	mu      sync.Mutex
	waiting map[wire.ID]chan *wire.Message
	tickets *recent[ticket]
}

// A ticket is what the proxy must know when a client makes a call again. It is good once.
type ticket struct {
	consent      *approval.Consent
	awaitsAnswer bool        // the consent is given only if the retry says yes
	serverState  wire.Object // what the retry must carry in place of the ticket
	expires      time.Time
}

func newQuestions() *questions {
	q := &questions{withdrawn: make(chan struct{}), waiting: map[wire.ID]chan *wire.Message{}, tickets: newRecent[ticket](maxTickets)}
	q.withdraw = sync.OnceFunc(func() { close(q.withdrawn) })
	return q
}

// open returns the id for a question, and where its answer will come. The caller must close the id.
func (q *questions) open() (wire.ID, <-chan *wire.Message) {
	id, answer := wire.TextID(tokenPrefix+rand.Text()), make(chan *wire.Message, 1)
	q.mu.Lock()
	defer q.mu.Unlock()
	q.waiting[id] = answer
	return id, answer
}

func (q *questions) close(id wire.ID) (answer chan<- *wire.Message) {
	q.mu.Lock()
	defer q.mu.Unlock()
	answer = q.waiting[id]
	delete(q.waiting, id)
	return answer
}

// takeAnswer reports whether a client's response is to a question of the proxy's, even one that is over.
func (q *questions) takeAnswer(response *wire.Message) bool {
	if answer := q.close(response.ID); answer != nil {
		answer <- response
	}
	return strings.HasPrefix(string(response.ID), `"`+tokenPrefix)
}

func (q *questions) issue(t ticket) (token string) {
	token, t.expires = tokenPrefix+rand.Text(), time.Now().Add(questionLifetime)
	q.tickets.Add(token, t)
	return token
}

// redeem spends a ticket. One that is used, expired or made up is the zero ticket, which consents to nothing.
func (q *questions) redeem(token string) (_ ticket, isOurs bool) {
	if !strings.HasPrefix(token, tokenPrefix) {
		return ticket{}, false
	}
	if t, _ := q.tickets.Peek(token); q.tickets.Remove(token) && time.Now().Before(t.expires) {
		return t, true
	}
	return ticket{}, true
}
