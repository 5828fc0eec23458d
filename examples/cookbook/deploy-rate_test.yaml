tests:
  - name: the hour slides, and sessions share it
    steps:
      - command: helm upgrade web ./chart
      - {after: 20m, command: terraform apply && kubectl apply -f app.yaml}
      - {event: {tool: Bash, session_id: another, payload: {input: {command: terraform apply}}}, want: deny, hook: deploy-rate}
      - command: kubectl apply --dry-run=server -f app.yaml
      - command: ls
      - {after: 40m, command: terraform apply}
      - {command: terraform apply, want: deny}
