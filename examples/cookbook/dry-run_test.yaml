tests:
  - command: npm publish --tag next
    want: continue
    payload: {input: {command: npm publish --dry-run --tag next}}
  - command: npm publish --dry-run
    want: continue
    payload: {input: {command: npm publish --dry-run}}
  - {command: npm publish && echo done, want: deny}
  - {command: npm pub, want: deny}
  - {command: npm publish --dry-run false, want: deny}
  - {command: npm test, want: continue}
  - name: a file tool
    event: {tool: Read, payload: {input: {file_path: package.json}}}
    want: continue
