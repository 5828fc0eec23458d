package actions

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"net/http"
	"strings"

	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/internal/external/proc"
	"github.com/celgate/celgate/policy"
)

// aiMemory is a line of JSON each way.
type aiMemory struct{}

// recallExpand is the one event with delta keys of its own, and no one to ask.
const recallExpand = "pre_recall_expand"

func (aiMemory) request(event *policy.Event) map[string]any {
	return map[string]any{"event": event.Name, "payload": event.Payload}
}

func (aiMemory) launch(*policy.Event) launch { return launch{} }

func (aiMemory) failureCode(started bool) int {
	if started {
		return http.StatusServiceUnavailable
	}
	return http.StatusGatewayTimeout
}

func (aiMemory) answer(event string, exit proc.Exit) (Answer, error) {
	line := lastLine(exit.Stdout)
	switch {
	case exit.Code != 0:
		return Answer{}, exitError(exit)
	case len(line) == 0:
		return Answer{}, nil
	case !isObject(line):
		return Answer{}, notJSON(line)
	}
	reply, err := decode[struct {
		Action  string         `json:"action"`
		Delta   map[string]any `json:"delta"`
		Reason  *string        `json:"reason"`
		Code    any            `json:"code"`
		Prompt  *string        `json:"prompt"`
		Options []string       `json:"options"`
		Default string         `json:"default"`
	}](line)
	switch {
	case err != nil:
		return Answer{}, err
	case reply.Action == "allow", string(bytes.TrimSpace(line[1:])) == "}":
		return Answer{}, nil
	case reply.Action == "modify" && reply.Delta != nil:
		replace, err := memoryDelta(event, reply.Delta)
		return Answer{Replace: replace}, err
	case reply.Action == "deny" && reply.Reason != nil:
		code, ok := int32Of(reply.Code)
		if !ok {
			code = http.StatusForbidden
		}
		return Answer{Decision: policy.Deny, Reason: *reply.Reason, Code: code}, nil
	case reply.Action == "ask_user" && reply.Prompt != nil && reply.Options != nil:
		if event == recallExpand {
			return Answer{}, nil
		}
		return Answer{Decision: policy.Ask, Reason: *reply.Prompt, Options: reply.Options, Default: reply.Default}, nil
	}
	return Answer{}, errors.New("bad answer: the action must be allow, modify with a delta, deny with a reason, or ask_user with a prompt and options")
}

func int32Of(value any) (int, bool) {
	number, _ := value.(jsonval.Number)
	n, err := number.Int64()
	if err != nil || n < math.MinInt32 || n > math.MaxInt32 {
		return 0, false
	}
	return int(n), true
}

// memoryDelta returns the payload keys to replace. The delta is shallow, null
// leaves a key as it is, and keys that a memory does not have are dropped.
func memoryDelta(event string, delta map[string]any) (map[string]any, error) {
	replace := map[string]any{}
	for key, value := range delta {
		known, fits := memoryField(key, value)
		if !known || value == nil {
			continue
		}
		if !fits {
			return nil, fmt.Errorf("bad answer: %q in the delta has the wrong type", key)
		}
		if n, _ := int32Of(value); event != recallExpand || key == "namespace" {
			replace[key] = value
		} else if key == "content" {
			replace["query"] = value
		} else if key == "priority" && n > 0 {
			replace["k"] = value
		}
	}
	if strings.HasPrefix(event, "post_") || strings.HasPrefix(event, "on_") {
		return nil, nil // it is too late to change anything
	}
	return replace, nil
}

func memoryField(key string, value any) (known, fits bool) {
	switch key {
	case "tier":
		fits = value == "short" || value == "mid" || value == "long"
	case "namespace", "title", "content", "source", "expires_at":
		_, fits = value.(string)
	case "tags":
		var tags []any
		tags, fits = value.([]any)
		for _, tag := range tags {
			_, isText := tag.(string)
			fits = fits && isText
		}
	case "priority":
		_, fits = int32Of(value)
	case "confidence":
		_, fits = value.(jsonval.Number)
	case "metadata":
		fits = true
	default:
		return false, false
	}
	return true, fits
}
