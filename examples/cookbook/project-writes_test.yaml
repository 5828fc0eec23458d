tests:
  - {command: echo x > ../notes.txt, want: deny}
  - {command: cd /opt && touch a, want: deny}
  - name: a file tool
    event: {tool: Write, payload: {input: {file_path: ~/.profile, content: x}}}
    want: deny
  - {command: cp a.txt "$DEST", want: ask}
  - {command: cp /etc/hosts testdata/ && make > /tmp/make.log, want: continue}
