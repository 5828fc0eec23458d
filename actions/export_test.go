package actions

import (
	"github.com/celgate/celgate/internal/external/proc"
	"github.com/celgate/celgate/policy"
)

// ReadExit and ReadBody let the fuzzers reach the parsers without a process.

func ReadExit(name policy.Protocol, event string, exit proc.Exit) (Answer, error) {
	p, err := protocolNamed(name)
	if err != nil {
		return Answer{}, err
	}
	return p.answer(event, exit)
}

func ReadBody(name policy.Protocol, event string, body []byte) (Answer, error) {
	p, err := protocolNamed(name)
	if err != nil {
		return Answer{}, err
	}
	return strictAnswer(p, event, body)
}
