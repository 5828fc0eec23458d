// Benchmarks measures celgate against cedar-go, expr, OPA and a plain loop over
// cel-go programs, and prints Markdown tables. Run it in this directory:
//
//	go run .
//	go run . -tables mixed,process
//
// No engine is timed before it has given the expected decision on every event.
// To profile celgate alone, use the Go benchmarks:
//
//	go test -run '^$' -bench Fire/mixed/1000$ -cpuprofile cpu.out
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"
)

const allTables = "substrings,mixed,unindexed,recommended,parallel,load,process,serve,proxy,replay"

func main() {
	r := &run{progress: os.Stderr}
	tables := flag.String("tables", allTables, "the tables to print")
	flag.DurationVar(&r.budget, "time", time.Second, "time for each row")
	flag.IntVar(&r.starts, "starts", 300, "starts of each process")
	flag.IntVar(&r.replayed, "events", 1_000_000, "events in the longer replay; the proxy gets a tenth as many calls")
	flag.StringVar(&r.plot, "plot", "scaling.svg", "where the mixed table is drawn (.svg or .png; empty for nowhere)")
	flag.StringVar(&r.binary, "celgate", "", "a celgate program to measure, instead of the checkout's (except with the system bundle)")
	flag.Parse()
	if flag.NArg() > 0 || r.starts < 1 || r.replayed < 100 {
		flag.Usage()
		os.Exit(2)
	}
	if err := r.print(context.Background(), os.Stdout, strings.Split(*tables, ",")); err != nil {
		fmt.Fprintln(os.Stderr, "benchmarks:", err)
		os.Exit(1)
	}
}

// print measures the named tables, and writes them below the targets that they settle.
func (r *run) print(ctx context.Context, w io.Writer, names []string) (err error) {
	tables := map[string]func(context.Context) error{
		"substrings": r.substringTable, "mixed": r.mixedTable, "unindexed": r.unindexedTable, "recommended": r.recommendedTable,
		"parallel": r.parallelTable, "load": r.loadTable, "process": r.processTable, "serve": r.serveTable,
		"proxy": r.proxyTable, "replay": r.replayTable,
	}
	if i := slices.IndexFunc(names, func(name string) bool { return tables[name] == nil }); i >= 0 {
		return fmt.Errorf("no table is called %q: choose from %s", names[i], allTables)
	}
	dir, err := os.MkdirTemp("", "celgate-benchmarks")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	if r.site, err = newSite(dir); err != nil {
		return err
	}
	r.targets.table("Targets", "Measure", "Result", "Target", "Verdict")
	for _, name := range names {
		fmt.Fprintln(r.progress, "measuring", name)
		ctx, stop := context.WithCancel(ctx)
		err := tables[name](ctx)
		stop()
		if err != nil {
			return err
		}
	}
	_, err = fmt.Fprintf(w, "%s\n%s%s", machine(), r.targets.String(), r.String())
	return err
}
