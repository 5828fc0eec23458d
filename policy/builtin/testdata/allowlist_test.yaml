tests:
  - {command: "curl https://api.corp.example/$ID", want: continue}
  - {command: "curl https://notcorp.example", want: deny, hook: network/egress}
  - {command: "ssh other.example uptime", want: deny, hook: network/egress}
  - {command: 'curl "https://$HOST.corp.example"', want: ask, hook: network/unknown-destination}
  - {command: "git remote add x https://other.example/a", want: deny}
  - {command: "git clone other.example:app", want: deny}
  - {command: "https_proxy=other.example curl https://corp.example", want: deny}
  - {command: "git push origin v1.2:main", want: continue}
