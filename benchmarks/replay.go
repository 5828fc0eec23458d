package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"time"
)

// One recorded decision in this many is changed by builtin/recommended.
const changeEvery = 20

func (r *run) replayTable(ctx context.Context) error {
	binary, err := r.buildPrograms(ctx)
	if err != nil {
		return err
	}
	r.table("`celgate replay --json` with `builtin/recommended` on a decision log; 5% of decisions change",
		"Events", "Time", "Events a second", "Peak memory")
	var peaks []float64
	for _, events := range []int{r.replayed / 10, r.replayed} {
		ns, peak, err := r.site.replay(ctx, binary, events)
		if err != nil {
			return err
		}
		peaks = append(peaks, peak/1e6)
		r.row(strconv.Itoa(events), duration(ns), fmt.Sprintf("%.0f", float64(events)/ns*1e9), fmt.Sprintf("%.1f MB", peak/1e6))
	}
	r.atMost(fmt.Sprintf("replay, %d events: peak memory", r.replayed), peaks[1], 200, " MB")
	// Flat, with room for the timing of the garbage collector.
	r.atMost(fmt.Sprintf("replay: memory at %d events against %d", r.replayed, r.replayed/10), peaks[1]/peaks[0], 1.25, "×")
	return nil
}

func (s site) replay(ctx context.Context, binary string, events int) (ns, peakBytes float64, err error) {
	log := filepath.Join(s.scratch, "decisions.jsonl")
	if err := s.writeLog(log, events); err != nil {
		return 0, 0, err
	}
	out, ns, peakBytes, err := s.launch(ctx, []string{binary, "replay", "--policy", "builtin/recommended", "--json", log}, nil)
	if err != nil {
		return 0, 0, fmt.Errorf("replay: %w: %.500s", err, out)
	}
	var report struct {
		Judged  int `json:"judged"`
		Changed int `json:"changed"`
	}
	if err := json.Unmarshal(out, &report); err != nil {
		return 0, 0, fmt.Errorf("replay: %w", err)
	}
	if report.Judged != events || report.Changed != events/changeEvery {
		return 0, 0, fmt.Errorf("replay judged %d of %d events, and changed %d", report.Judged, events, report.Changed)
	}
	return ns, peakBytes, nil
}

// writeLog records that every call went ahead. No two have the same command.
func (s site) writeLog(path string, events int) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	w := bufio.NewWriter(file)
	lines, commands, start := json.NewEncoder(w), everydayCommands(), time.Now()
	for i := 1; i <= events && err == nil; i++ {
		command := commands[i%len(commands)]
		if i%changeEvery == 0 {
			command = "git reset --hard"
		}
		err = lines.Encode(map[string]any{
			"version": 1, "time": start.Add(time.Duration(i) * time.Second),
			"event":  eventsOf([]call{shell(fmt.Sprint(command, " # ", i))}, s)[0],
			"result": map[string]string{"decision": "continue"},
		})
	}
	return errors.Join(err, w.Flush(), file.Close())
}
