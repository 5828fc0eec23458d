package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
)

// stripped is how a release is linked.
const stripped = "-s -w"

// A program is one row of the process table.
type program struct {
	name    string
	argv    []string
	refuses string  // a command that shows that its policy is in force
	target  float64 // times the empty program

	times, peaks []float64
}

func (r *run) processTable(ctx context.Context) error {
	binary, err := r.buildPrograms(ctx)
	if err != nil {
		return err
	}
	rules := mixed.rules(200)
	managed, err := r.site.withSystemBundle(ctx, policyFile(rules))
	if err != nil {
		return err
	}
	hook := func(celgate string) []string { return []string{celgate, "hook", "--host", "claude"} } // as installed: it finds the layers
	crowded := "`celgate hook`, 200 more hooks in a system bundle"
	if os.Geteuid() != 0 {
		crowded += " (read from its source, since root did not sync it)"
	}
	programs := []*program{
		{name: "empty Go program", argv: []string{filepath.Join(r.site.scratch, "empty")}},
		{name: "`celgate hook`", argv: hook(binary), refuses: "git reset --hard", target: 5},
		{name: crowded, argv: hook(managed), refuses: rules[199].hit, target: 7},
	}
	for _, p := range programs[1:] {
		if out, _, _, _ := r.site.ask(ctx, p.argv, p.refuses); !bytes.Contains(out, []byte(`"deny"`)) {
			return fmt.Errorf("%s did not deny %q: %s", p.name, p.refuses, out)
		}
	}
	commands := everydayCommands()
	for i := range r.starts {
		for _, p := range programs {
			command := commands[i%len(commands)]
			out, elapsed, peak, err := r.site.ask(ctx, p.argv, command)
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
	r.atMost(programs[1].name+": peak memory", quantile(programs[1].peaks, 0.99), 25, " MB")
	return nil
}

// buildPrograms puts the programs under internal in the scratch directory, and returns the celgate to measure.
func (r *run) buildPrograms(ctx context.Context) (string, error) {
	if runtime.GOOS == "windows" {
		return "", errors.New("the process, serve and replay tables need Linux or macOS: choose others with -tables")
	}
	if err := build(ctx, ".", r.site.scratch, stripped, "./internal/..."); err != nil {
		return "", err
	}
	if r.binary != "" {
		return filepath.Abs(r.binary)
	}
	// In its own module, so that it has the dependencies that a release has.
	r.binary = filepath.Join(r.site.scratch, "celgate")
	return r.binary, installCelgate(ctx, r.binary, stripped)
}

// installCelgate builds the checkout, and copies the program as a user would. Peak memory counts the
// program's own pages, and Linux maps those in pieces whose size depends on how the file was written.
func installCelgate(ctx context.Context, name, ldflags string) error {
	linked := name + ".linked"
	if err := build(ctx, "..", linked, ldflags, "./cmd/celgate"); err != nil {
		return err
	}
	if out, err := exec.CommandContext(ctx, "cp", linked, name).CombinedOutput(); err != nil {
		return fmt.Errorf("copying celgate: %w\n%s", err, out)
	}
	return nil
}

func build(ctx context.Context, module, into, ldflags, packages string) error {
	cmd := exec.CommandContext(ctx, "go", "build", "-ldflags", ldflags, "-o", into, packages)
	cmd.Dir, cmd.Env = module, append(os.Environ(), "CGO_ENABLED=0")
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("building %s: %w\n%s", packages, err, out)
	}
	return nil
}

// ask puts a shell command before a program, as Claude Code would.
func (s site) ask(ctx context.Context, argv []string, command string) (out []byte, ns, peakBytes float64, err error) {
	event, err := json.Marshal(map[string]any{
		"hook_event_name": "PreToolUse", "session_id": "s1", "tool_use_id": "t1", "permission_mode": "default",
		"cwd": s.project, "tool_name": "Bash", "tool_input": map[string]any{"command": command},
	})
	if err != nil {
		return nil, 0, 0, err
	}
	return s.launch(ctx, argv, bytes.NewReader(event))
}

// launch runs a program, and returns all that it printed and what it took.
func (s site) launch(ctx context.Context, argv []string, stdin io.Reader) (out []byte, ns, peakBytes float64, err error) {
	var figures bytes.Buffer
	cmd := exec.CommandContext(ctx, filepath.Join(s.scratch, "launch"), argv...)
	cmd.Dir, cmd.Env = s.project, []string{"HOME=" + s.home, "CLAUDE_PROJECT_DIR=" + s.project}
	cmd.Stdin, cmd.Stderr = stdin, &figures
	if out, err = cmd.Output(); err == nil {
		_, err = fmt.Fscan(&figures, &ns, &peakBytes)
	}
	return out, ns, peakBytes, err
}
