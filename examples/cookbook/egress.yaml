# Calls contact only these domains and their subdomains.
use:
  - from: builtin/network
    params:
      allowed_domains: [corp.example, github.com, localhost]
