package report

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"runtime/metrics"
	"testing"
	"time"

	"github.com/celgate/celgate/internal/audit/trail"
)

// writeFleetLog writes a month's records of 500 people, one in twenty of which is a stop by one of 40 hooks.
func writeFleetLog(w io.Writer, records int) error {
	out, random := bufio.NewWriter(w), rand.New(rand.NewPCG(1, 2))
	start := time.Date(2027, 1, 4, 0, 0, 0, 0, time.UTC)
	for i := range records {
		person, decision, cause := random.IntN(500), "continue", ""
		if random.IntN(20) == 0 {
			decision = []string{"ask", "deny"}[random.IntN(2)]
			cause = fmt.Sprintf(`,"hook":"pack/hook-%d","reason":"Push to a new branch instead."`, random.IntN(40))
		}
		at := start.Add(30 * 24 * time.Hour / time.Duration(records) * time.Duration(i)).Format(time.RFC3339Nano)
		fmt.Fprintf(out, `{"version":1,"time":%q,"digest":"sha256:%064x","user":"user%d","machine":"laptop-%[3]d",`+
			`"layers":[{"name":"system","digest":"sha256:%064[2]x","bundle":{"name":"corp","serial":%[2]d}}],`+
			`"event":{"agent":{"host":"claude"},"cwd":"/w/app","event":"pre_tool_use","home":"/home/user%[3]d",`+
			`"payload":{"input":{"command":"git push origin topic-%[4]d"}},"project":"/w/app","session_id":"%[3]d-%[5]d","tool":"Bash","tool_use_id":"call-%[4]d"},`+
			`"result":{"decision":%[6]q%[7]s},"answer":{"decision":%[6]q},"duration_ns":42000,"chain":{"seq":%[4]d,"prev":"%064[4]x","hash":"%064[4]x"}}`+"\n",
			at, 41+person%2, person, i+1, i/10_000, decision, cause)
	}
	return out.Flush()
}

// BenchmarkReport gives the most live heap at two sizes of log, and the time as
// a ratio to that of encoding/json decoding the same lines on one core.
func BenchmarkReport(b *testing.B) {
	for _, records := range []int{1_000_000, 2_000_000} {
		b.Run(fmt.Sprint(records), func(b *testing.B) {
			file, err := os.Create(filepath.Join(b.TempDir(), "log.jsonl"))
			if err != nil {
				b.Fatal(err)
			}
			defer func() { _ = file.Close() }()
			if err := writeFleetLog(file, records); err != nil {
				b.Fatal(err)
			}
			peer := timeToDecode(b, io.NewSectionReader(file, 0, 1<<62))

			runtime.GC()
			var peak uint64
			live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
			source := trail.Source{Paths: []string{file.Name()}, Progress: func(_, _ int64, _ int) {
				metrics.Read(live)
				peak = max(peak, live[0].Value.Uint64())
			}}
			for b.Loop() {
				if r, err := Run(b.Context(), source, ""); err != nil || r.Records != records {
					b.Fatal(r, err)
				}
			}
			b.ReportMetric(float64(peak)/(1<<20), "live-MiB")
			b.ReportMetric(b.Elapsed().Seconds()/float64(b.N)/peer.Seconds(), "x-decoding")
		})
	}
}

func timeToDecode(b *testing.B, log io.Reader) time.Duration {
	start := time.Now()
	for decoder := json.NewDecoder(log); decoder.More(); {
		if err := decoder.Decode(new(any)); err != nil {
			b.Fatal(err)
		}
	}
	return time.Since(start)
}
