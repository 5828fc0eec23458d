// Package httpheader builds the HTTP headers that a policy configures.
package httpheader

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"
)

// Set sets fixed headers, and those whose value comes from the environment: a
// variable's name, or a text in which ${NAME} stands for one. An unset variable
// is an error, so that no request goes out without its credentials.
func Set(h http.Header, fixed, fromEnv map[string]string) (err error) {
	for name, value := range fixed {
		h.Set(name, value)
	}
	for name, text := range fromEnv {
		if !strings.Contains(text, "$") {
			text = "${" + text + "}"
		}
		h.Set(name, os.Expand(text, func(variable string) string {
			value, ok := os.LookupEnv(variable)
			if !ok {
				err = fmt.Errorf("header %s needs the environment variable %s, which is not set", name, variable)
			}
			return value
		}))
	}
	return err
}

// SetLine sets a header that is written "Name: value", in which ${NAME} stands for a variable as in [Set].
// Its errors do not quote the value.
func SetLine(h http.Header, line string) error {
	name, value, found := strings.Cut(line, ":")
	if !found || name == "" || strings.ContainsAny(name, " \t") {
		return errors.New("a header is written 'Name: value'")
	}
	header := map[string]string{name: strings.TrimSpace(value)}
	if strings.Contains(value, "${") {
		return Set(h, nil, header)
	}
	return Set(h, header, nil)
}
