package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
)

// A program is one row of the process table.
type program struct {
	name    string
	argv    []string
	refuses string  // a command that shows that its policy is in force
	target  float64 // times the empty program

	times, peaks []float64
}

func (r *run) processTable(ctx context.Context) (err error) {
	if runtime.GOOS == "windows" {
		fmt.Fprintln(r.out, "\nThe process table needs Linux or macOS.")
		return nil
	}
	dir, err := os.MkdirTemp("", "celgate-benchmarks")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	programs, err := r.buildPrograms(ctx, dir)
	if err != nil {
		return err
	}
	for _, p := range programs[1:] {
		if out, _, _, _ := launch(ctx, dir, p.argv, p.refuses); !bytes.Contains(out, []byte(`"deny"`)) {
			return fmt.Errorf("%s did not deny %q: %s", p.name, p.refuses, out)
		}
	}
	commands := everydayCommands()
	for i := range r.starts {
		for _, p := range programs {
			command := commands[i%len(commands)]
			out, elapsed, peak, err := launch(ctx, dir, p.argv, command)
			if err != nil || len(out) > 0 {
				return errors.Join(fmt.Errorf("%s did not pass %q: %s", p.name, command, out), err)
			}
			p.times, p.peaks = append(p.times, elapsed), append(p.peaks, peak/1e6)
		}
	}

	r.table(fmt.Sprintf("A process for each everyday command, %d starts each, in turns", r.starts), "Program", "p50", "p99", "Peak memory")
	floor := quantile(programs[0].times, 0.5)
	for _, p := range programs {
		median, peak := quantile(p.times, 0.5), quantile(p.peaks, 0.99)
		r.row(p.name, duration(median), duration(quantile(p.times, 0.99)), fmt.Sprintf("%.1f MB", peak))
		if p.target > 0 {
			r.atMost(p.name+": time against the empty program", median/floor, p.target, "×")
		}
	}
	r.atMost(programs[1].name+": peak memory", quantile(programs[1].peaks, 0.99), 30, " MB")
	return nil
}

func (r *run) buildPrograms(ctx context.Context, dir string) ([]*program, error) {
	if err := build(ctx, ".", dir, "./internal/empty", "./internal/launch"); err != nil {
		return nil, err
	}
	if r.binary == "" {
		// In its own module, so that it has the dependencies that a release has.
		if err := build(ctx, "..", dir, "./cmd/celgate"); err != nil {
			return nil, err
		}
	}
	binary, err := filepath.Abs(cmp.Or(r.binary, filepath.Join(dir, "celgate")))
	if err != nil {
		return nil, err
	}
	rules, file := mixed.rules(200), filepath.Join(dir, "rules.yaml")
	hook := []string{binary, "hook", "--host", "claude", "--policy", "builtin/recommended"}
	return []*program{
		{name: "empty Go program", argv: []string{filepath.Join(dir, "empty")}},
		{name: "`celgate hook`", argv: hook, refuses: "rm -rf /", target: 7},
		{name: "`celgate hook`, 200 more hooks", argv: append(hook, "--policy", file), refuses: rules[199].hit, target: 12},
	}, os.WriteFile(file, policyFile(rules), 0o600)
}

func build(ctx context.Context, module, into string, packages ...string) error {
	cmd := exec.CommandContext(ctx, "go", append([]string{"build", "-ldflags=-s -w", "-o", into}, packages...)...)
	cmd.Dir, cmd.Env = module, append(os.Environ(), "CGO_ENABLED=0")
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("building %v: %w\n%s", packages, err, out)
	}
	return nil
}

// launch asks a program about a shell command, as Claude Code would.
func launch(ctx context.Context, dir string, argv []string, command string) (out []byte, ns, peakBytes float64, err error) {
	event, err := json.Marshal(map[string]any{
		"hook_event_name": "PreToolUse", "session_id": "s1", "tool_use_id": "t1", "permission_mode": "default",
		"cwd": "/srv/app", "tool_name": "Bash", "tool_input": map[string]any{"command": command},
	})
	if err != nil {
		return nil, 0, 0, err
	}
	var figures bytes.Buffer
	cmd := exec.CommandContext(ctx, filepath.Join(dir, "launch"), argv...)
	cmd.Dir, cmd.Env = dir, []string{"HOME=" + filepath.Join(dir, "home"), "CLAUDE_PROJECT_DIR=/srv/app"}
	cmd.Stdin, cmd.Stderr = bytes.NewReader(event), &figures
	if out, err = cmd.Output(); err == nil {
		_, err = fmt.Fscan(&figures, &ns, &peakBytes)
	}
	return out, ns, peakBytes, err
}
