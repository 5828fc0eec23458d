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
	"flag"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"
)

const allTables = "substrings,mixed,unindexed,recommended,parallel,load,process"

func main() {
	r := &run{out: os.Stdout}
	tables := flag.String("tables", allTables, "the tables to print")
	flag.DurationVar(&r.budget, "time", 500*time.Millisecond, "time for each row")
	flag.IntVar(&r.starts, "starts", 200, "starts of each process")
	flag.StringVar(&r.plot, "plot", "scaling.svg", "where the mixed table is drawn (.svg or .png; empty for nowhere)")
	flag.StringVar(&r.binary, "celgate", "", "a celgate program to measure, instead of building the checkout's")
	flag.Parse()
	if flag.NArg() > 0 || r.starts < 1 {
		flag.Usage()
		os.Exit(2)
	}
	if err := r.print(context.Background(), strings.Split(*tables, ",")); err != nil {
		fmt.Fprintln(os.Stderr, "benchmarks:", err)
		os.Exit(1)
	}
}

func (r *run) print(ctx context.Context, names []string) error {
	tables := map[string]func(context.Context) error{
		"substrings": r.substringTable, "mixed": r.mixedTable, "unindexed": r.unindexedTable,
		"recommended": r.recommendedTable, "parallel": r.parallelTable, "load": r.loadTable, "process": r.processTable,
	}
	if i := slices.IndexFunc(names, func(name string) bool { return tables[name] == nil }); i >= 0 {
		return fmt.Errorf("no table is called %q: choose from %s", names[i], allTables)
	}
	fmt.Fprintf(r.out, "%s, %s/%s, %d cores\n", runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.GOMAXPROCS(0))
	for _, name := range names {
		ctx, stop := context.WithCancel(ctx)
		err := tables[name](ctx)
		stop()
		if err != nil {
			return err
		}
	}
	r.table("Targets", "Measure", "Result", "Target", "")
	for _, target := range r.targets {
		r.row(target...)
	}
	return nil
}
