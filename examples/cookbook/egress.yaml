# Fetch tools and the programs that celgate knows contact only these domains and their subdomains.
use:
  - from: builtin/network
    params:
      allowed_domains: [corp.example, github.com, localhost]
