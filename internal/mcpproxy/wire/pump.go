package wire

import (
	"sync"
	"time"
)

const (
	// patience is how long one message may hold up those behind it.
	patience = 2 * time.Millisecond

	// maxOvertaken is how many messages may be in hand while others pass them. Past it, reading waits.
	maxOvertaken = 4096
)

// A Pump hands out the messages of a reader.
//
// It handles each on the goroutine that read it, which keeps their order and costs no
// wake-up. Only when a message takes long does another goroutine take over the reading.
type Pump struct {
	Reader *Reader
	Handle func(*Message)
	Refuse func(*Fault)

	// MayBeOvertaken picks the messages that need not keep their place.
	MayBeOvertaken func(*Message) bool

	overtaken chan struct{}
	handlers  sync.WaitGroup
	ended     chan error
}

// Start starts reading. When the input ends, the channel gets the reason.
func (p *Pump) Start() <-chan error {
	p.overtaken, p.ended = make(chan struct{}, maxOvertaken), make(chan error, 1)
	go p.read()
	return p.ended
}

// Wait waits for the messages in hand. It may be called once the input has ended.
func (p *Pump) Wait() { p.handlers.Wait() }

// read returns when the input ends, or when its timer has started another read that goes on in its place.
func (p *Pump) read() {
	takeOver := time.AfterFunc(time.Hour, func() {
		p.overtaken <- struct{}{}
		p.read()
	})
	takeOver.Stop()
	for {
		switch m, fault, err := p.Reader.Read(); {
		case err != nil:
			p.ended <- err
			return
		case fault != nil:
			p.Refuse(fault)
		case !p.MayBeOvertaken(m):
			p.Handle(m)
		default:
			p.handlers.Add(1)
			takeOver.Reset(patience)
			p.Handle(m)
			p.handlers.Done()
			if !takeOver.Stop() {
				<-p.overtaken
				return
			}
		}
	}
}
