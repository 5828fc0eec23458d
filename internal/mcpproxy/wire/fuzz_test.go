package wire_test

import (
	"bytes"
	"encoding/json"
	"reflect"
	"testing"

	"github.com/celgate/celgate/internal/mcpproxy/wire"
)

// FuzzReader holds the reader against encoding/json, which matches keys in any case and takes the last of two.
func FuzzReader(f *testing.F) {
	for _, seed := range []string{
		`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"a","arguments":{"b":[1,{"c":null}]}}}`,
		`{"jsonrpc":"2.0","id":"\u0031","method":"tools/call","params":{"name":"a\ud800","NAME":"b"}}` + "\r\n\n[{}]",
		`{"result":{"content":[]},"jsonrpc":"2.0","id":1e0}` + "\n" + `{"jsonrpc":"2.0","id":null,"error":{"code":1}}`,
		"\ufeff{\"jsonrpc\":\"2.0\",\r\"method\":\"\xff\"}",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, input []byte) {
		for reader := wire.NewReader(bytes.NewReader(input)); ; {
			m, fault, err := reader.Read()
			if err != nil {
				return
			}
			if fault != nil {
				m = fault.Response()
			}
			if again, fault := wire.Parse(m.Bytes()); fault != nil || again.ID != m.ID || !bytes.Equal(again.Bytes(), m.Bytes()) {
				t.Fatalf("%s is read differently the second time: %v", m.Bytes(), fault)
			}
			checkLenientReading(t, m)
		}
	})
}

func checkLenientReading(t *testing.T, m *wire.Message) {
	var lenient struct {
		Method string
		Params struct{ Name, Arguments any }
	}
	decoder := json.NewDecoder(bytes.NewReader(m.Bytes()))
	decoder.UseNumber()
	if err := decoder.Decode(&lenient); err != nil && !m.IsResponse() || lenient.Method != m.Method || bytes.ContainsAny(m.Bytes(), "\r\n") {
		t.Fatalf("%q has the method %q, and to others %q: %v", m.Bytes(), m.Method, lenient.Method, err)
	}
	if m.IsResponse() {
		return
	}
	if name, _ := lenient.Params.Name.(string); name != m.Body.Text("name") {
		t.Fatalf("%s names %q, and to others %q", m.Bytes(), m.Body.Text("name"), name)
	}
	arguments, err := wire.DecodeObject(m.Body.Raw("arguments"))
	if err == nil && lenient.Params.Arguments != nil && !reflect.DeepEqual(any(arguments), lenient.Params.Arguments) {
		t.Fatalf("%s has the arguments %v, and to others %v", m.Bytes(), arguments, lenient.Params.Arguments)
	}
}

func FuzzEventReader(f *testing.F) {
	f.Add([]byte("id: 1\r\nretry: 5\ndata: {\ndata:}\n\n: remark\nevent: other\ndata: x\n\n"))
	f.Fuzz(func(t *testing.T, input []byte) {
		for reader := wire.NewEventReader(bytes.NewReader(input)); ; {
			event, err := reader.Read()
			if err != nil {
				return
			}
			if bytes.ContainsAny(event.Data, "\r\n") {
				continue // the proxy writes only messages of one line
			}
			again, err := wire.NewEventReader(bytes.NewReader(event.Append(nil))).Read()
			if err != nil || again.ID != event.ID || again.Retry != event.Retry || !bytes.Equal(again.Data, event.Data) {
				t.Fatalf("%+v came back as %+v: %v", event, again, err)
			}
		}
	})
}
