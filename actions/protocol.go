package actions

import (
	"bytes"
	"errors"
	"fmt"
	"maps"

	"github.com/go-json-experiment/json"

	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/internal/external/proc"
	"github.com/celgate/celgate/policy"
)

// A protocol is one system's way of talking to a hook.
type protocol interface {
	// request returns a new map, to be sent as JSON.
	request(event *policy.Event) map[string]any
	launch(event *policy.Event) launch
	answer(event string, exit proc.Exit) (Answer, error)

	// failureCode is reported if a failure leads to a deny.
	failureCode(started bool) int
}

func protocolNamed(name policy.Protocol) (protocol, error) {
	switch name {
	case "", policy.ProtocolClaude:
		return claude{}, nil
	case policy.ProtocolZeph:
		return zeph{}, nil
	case policy.ProtocolAtomCode:
		return atomCode{}, nil
	case policy.ProtocolAIMemory:
		return aiMemory{}, nil
	}
	return nil, fmt.Errorf("unknown protocol %q", name)
}

// requestWithFacts adds the facts among args to a request. A custom event that has a key of that name keeps it.
func requestWithFacts(p protocol, event *policy.Event, args map[string]any) map[string]any {
	request := p.request(event)
	if _, taken := request["facts"]; !taken && args["facts"] != nil {
		request["facts"] = args["facts"]
	}
	return request
}

// noCodes is for the protocols that give failures none.
type noCodes struct{}

func (noCodes) failureCode(bool) int { return 0 }

// strictAnswer reads an answer from a channel that carries nothing else, so that text is a fault.
func strictAnswer(p protocol, event string, body []byte) (Answer, error) {
	if body = trim(body); len(body) > 0 && !isObject(body) {
		return Answer{}, notJSON(body)
	}
	return p.answer(event, proc.Exit{Stdout: body})
}

func notJSON(output []byte) error {
	return proc.WithOutput(errors.New("the answer is not a JSON object"), output)
}

func exitError(exit proc.Exit) error {
	return proc.WithOutput(fmt.Errorf("exit status %d", exit.Code), exit.Stderr)
}

func trim(output []byte) []byte {
	return bytes.TrimSpace(bytes.TrimPrefix(output, []byte("\ufeff")))
}

// isObject reports whether trimmed output is meant as a JSON object, valid or not.
func isObject(output []byte) bool { return len(output) > 0 && output[0] == '{' }

func lastLine(output []byte) []byte {
	output = trim(output)
	return bytes.TrimSpace(output[bytes.LastIndexByte(output, '\n')+1:])
}

func decode[T any](data []byte, options ...json.Options) (*T, error) {
	v := new(T)
	err := jsonval.Unmarshal(data, v, options...)
	if wrong, ok := errors.AsType[*json.SemanticError](err); ok {
		err = fmt.Errorf("%q has the wrong type", wrong.JSONPointer.LastToken())
	}
	if err != nil {
		return nil, fmt.Errorf("bad answer: %w", err)
	}
	return v, nil
}

// copyOfPayload is the start of a request.
func copyOfPayload(event *policy.Event) map[string]any {
	request := make(map[string]any, len(event.Payload)+8)
	maps.Copy(request, event.Payload)
	return request
}

// rename moves a key, if it is there, over whatever has the new name.
func rename(m map[string]any, from, to string) {
	if value, ok := m[from]; ok {
		m[to] = value
		delete(m, from)
	}
}

// put sets a key unless the value is empty.
func put(m map[string]any, key, value string) {
	if value != "" {
		m[key] = value
	}
}

// field returns a key of the payload as text, or "" if it is absent.
func field(event *policy.Event, key string) string {
	if value := event.Payload[key]; value != nil {
		return jsonval.Text(value)
	}
	return ""
}

// count returns a key of the payload, or 0 if it is absent.
func count(event *policy.Event, key string) any {
	if value := event.Payload[key]; value != nil {
		return value
	}
	return 0
}
