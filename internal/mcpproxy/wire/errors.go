package wire

import (
	"errors"
	"fmt"
	"strings"
)

// A Code says what kind of error a response has.
type Code int

// The codes of JSON-RPC and of MCP.
const (
	ParseError          Code = -32700
	InvalidRequest      Code = -32600
	MethodNotFound      Code = -32601
	InvalidParams       Code = -32602
	InternalError       Code = -32603
	HeaderMismatch      Code = -32020
	MissingCapability   Code = -32021
	UnsupportedRevision Code = -32022
)

// ownPrefix tells the proxy's errors from the server's.
const ownPrefix = "celgate: "

// A codedError is an error that knows its place in the protocol.
type codedError struct {
	error
	code Code
}

func (e codedError) Unwrap() error { return e.error }

// Errorf returns an error that [NewError] gives a code.
func Errorf(code Code, format string, args ...any) error {
	return codedError{fmt.Errorf(format, args...), code}
}

// NewError returns the response to a request that the proxy could not serve.
// Unless err is from [Errorf], it is an internal error.
func NewError(id ID, err error) *Message {
	return NewFailure(id, ErrorBody(err))
}

// NewFailure returns the response that has an error's code and message.
func NewFailure(id ID, body Object) *Message {
	return newMessage(Message{ID: id, Failed: true, Body: body})
}

// ErrorBody returns the code and the message of [NewError].
func ErrorBody(err error) Object {
	code := InternalError
	if coded, ok := errors.AsType[codedError](err); ok {
		code = coded.code
	}
	return Object{}.With("code", code).With("message", ownPrefix+err.Error())
}

// Err returns a failed response as an error, and nil for any other message.
func (m *Message) Err() error {
	if !m.Failed {
		return nil
	}
	return fmt.Errorf("%s (code %s)", strings.TrimPrefix(m.Body.Text("message"), ownPrefix), m.Body.Raw("code"))
}
