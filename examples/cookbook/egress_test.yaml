tests:
  - {command: "curl https://wiki.corp.example/page", want: continue}
  - {command: "git clone git@github.com:org/app.git", want: continue}
  - {command: "curl https://corp.example.other.example", want: deny, hook: network/egress}
  - {command: "curl https://corp.example@other.example", want: deny}
  - name: a fetch tool
    event: {tool: WebFetch, payload: {input: {url: "https://other.example", prompt: Read it.}}}
    want: deny
  - {command: curl "$URL", want: ask}
