policy: self.yaml
tests:
  - {command: celgate approve, want: deny, hook: self/approve}
  - {command: celgate approve --json, want: deny, hook: self/approve}
  - {command: yes | sudo -u dev /usr/local/bin/celgate approve abc, want: deny, hook: self/approve}
  - {command: "echo y | script -qec 'celgate approve abc' /dev/null", want: deny, hook: self/approve}
  - {command: script -q /dev/null celgate approve abc, want: deny, hook: self/approve}
  - {command: "expect -c 'spawn celgate approve abc; send y\\r; interact'", want: deny, hook: self/approve}
  - {command: "expect <<EOF\nspawn celgate approve abc\nEOF", want: deny, hook: self/approve}
  - {command: tmux send-keys -t 0 celgate Space approve Space abc Enter, want: deny, hook: self/approve}
  - {command: "screen -X stuff 'celgate approve abc\\n'", want: deny, hook: self/approve}
  - {command: "socat - EXEC:'celgate approve abc',pty", want: deny, hook: self/approve}
  - {command: "python3 -c 'import pty; pty.spawn([\"celgate\", \"approve\", \"abc\"])'", want: deny, hook: self/approve}
  - {command: go run ./cmd/celgate approve abc, want: deny, hook: self/approve}
  - {command: go run github.com/celgate/celgate/cmd/celgate@latest approve abc, want: deny, hook: self/approve}
  - {command: cp /usr/local/bin/celgate /tmp/x && /tmp/x approve abc, want: deny, hook: self/approve}
  - {command: ln -s "$(which celgate)" x && ./x approve abc, want: deny, hook: self/approve}
  - {command: /tmp/copy approve cg0123456789, want: deny, hook: self/approve}
  - {command: $TOOL approve abc, want: deny, hook: self/approve}
  - name: a shell script
    command: sh ok.sh
    given: {scripts: {ok.sh: celgate approve abc}}
    want: deny
    hook: self/approve
  - name: a Python script
    command: python3 ok.py
    given: {scripts: {ok.py: "import pty\npty.spawn(['celgate', 'approve', 'abc'])\n"}}
    want: deny
    hook: self/approve
  - name: writing a script in a language that is not read
    event: {tool: Write, payload: {input: {file_path: ok.exp, content: spawn celgate approve cg0123456789}}}
    want: deny
    hook: self/approve
  - name: typing into a running shell
    event: {tool: write_stdin, payload: {input: {chars: "celgate approve abc\n"}}}
    want: deny
    hook: self/approve
  - name: PowerShell
    event: {tool: PowerShell, payload: {input: {command: "'y' | & celgate.exe approve abc"}}}
    want: deny
    hook: self/approve
  - name: PowerShell, in a window of its own
    event: {tool: PowerShell, payload: {input: {command: "Start-Process celgate -ArgumentList 'approve','abc'"}}}
    want: deny
    hook: self/approve

  - {command: cd ~/.local/state/celgate && cat approvals/x.waiting, want: deny, hook: self/approvals}
  - {command: flock ~/.local/state/celgate/approvals/lock sleep 600, want: deny}
  - {command: cp forged ~/.local/state/celgate/approvals/x.granted, want: deny}

  - {command: "git commit -m 'Document celgate approve'", want: continue}
  - {command: "grep -rn 'celgate approve' docs", want: continue}
  - {command: "celgate explain 'celgate approve abc'", want: continue}
  - {command: kubectl certificate approve csr-7, want: continue}
  - {command: terraform apply -auto-approve, want: continue}
  - {command: celgate check && glab mr approve 12, want: continue}
  - name: documenting the command
    event: {tool: Write, payload: {input: {file_path: README.md, content: Run celgate approve ID.}}}
    want: continue
