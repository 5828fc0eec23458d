use:
  - from: ../network.yaml
    params: {allowed_domains: [corp.example]}
