package telemetry

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	tracepb "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
)

const protobufType = "application/x-protobuf"

// The numbers of the fields that are read from a collector's answer. The packages that define them import gRPC.
const (
	partialSuccessField = 1 // of ExportTraceServiceResponse
	rejectedSpansField  = 1 // of ExportTracePartialSuccess
	errorMessageField   = 2 // of ExportTracePartialSuccess, and of google.rpc.Status
)

// A spanClient posts spans to an OTLP/HTTP endpoint.
type spanClient struct {
	to   destination
	http *http.Client
}

func (c *spanClient) Start(context.Context) error { return nil }

func (c *spanClient) Stop(context.Context) error {
	c.http.CloseIdleConnections()
	return nil
}

func (c *spanClient) UploadTraces(ctx context.Context, spans []*tracepb.ResourceSpans) error {
	// TracesData is encoded like ExportTraceServiceRequest, whose package imports gRPC.
	body, err := proto.Marshal(&tracepb.TracesData{ResourceSpans: spans})
	if err == nil && c.to.gzip {
		body, err = compress(body)
	}
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.to.url, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("User-Agent", "celgate")
	for name, value := range c.to.headers {
		request.Header.Set(name, value)
	}
	request.Header.Set("Content-Type", protobufType)
	if c.to.gzip {
		request.Header.Set("Content-Encoding", "gzip")
	}
	response, err := c.http.Do(request)
	if err != nil {
		return err
	}
	answer, err := readAnswer(response)
	return errors.Join(rejection(response, answer), err)
}

func compress(data []byte) ([]byte, error) {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, err := w.Write(data)
	err = errors.Join(err, w.Close())
	return out.Bytes(), err
}

// rejection returns what the collector refused or warned of, or nil if it took everything.
func rejection(response *http.Response, answer []byte) error {
	if !strings.HasPrefix(response.Header.Get("Content-Type"), protobufType) {
		answer = nil
	}
	if response.StatusCode/100 != 2 {
		return fmt.Errorf("the collector answered %d%s", response.StatusCode, explanation(answer))
	}
	partial, _ := protowire.ConsumeBytes(field(answer, partialSuccessField, protowire.BytesType))
	switch rejected, _ := protowire.ConsumeVarint(field(partial, rejectedSpansField, protowire.VarintType)); {
	case rejected > 0:
		return fmt.Errorf("the collector rejected %d of the spans%s", rejected, explanation(partial))
	case explanation(partial) != "":
		return fmt.Errorf("the collector took the spans with a warning%s", explanation(partial))
	}
	return nil
}

// explanation returns a colon and the error message in a protobuf message, or "" if it has none.
func explanation(message []byte) string {
	if text, _ := protowire.ConsumeString(field(message, errorMessageField, protowire.BytesType)); text != "" {
		return fmt.Sprintf(": %.300q", text)
	}
	return ""
}

// field returns the encoded value of a field, or nil if the message lacks it or is malformed.
func field(message []byte, want protowire.Number, wantType protowire.Type) []byte {
	for {
		number, wireType, size := protowire.ConsumeField(message)
		if size < 0 {
			return nil
		}
		if number == want && wireType == wantType {
			_, _, tagSize := protowire.ConsumeTag(message)
			return message[tagSize:size]
		}
		message = message[size:]
	}
}
