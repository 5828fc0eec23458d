// Decode is the least that a server must do with an event: read it, decode it with celgate's JSON library, and answer.
package main

import (
	"io"
	"log"
	"net"
	"net/http"

	"github.com/go-json-experiment/json"
)

func main() {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	log.Print("address=", listener.Addr())
	log.Fatal(http.Serve(listener, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var event map[string]any
		if err := json.UnmarshalRead(r.Body, &event); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, `{"decision":"continue"}`+"\n")
	})))
}
