tests:
  - {command: "curl https://api.corp.example/$ID", want: continue}
  - {command: "curl https://notcorp.example", want: deny, hook: network/egress}
  - {command: "ssh other.example uptime", want: deny, hook: network/egress}
  - {command: 'curl "https://$HOST.corp.example"', want: ask, hook: network/unknown-destination}
