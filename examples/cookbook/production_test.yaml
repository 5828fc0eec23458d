tests:
  - {command: kubectl --context prod-eu scale deploy api --replicas 2, want: ask}
  - {command: kubectl --context dev --cluster prod delete ns a, want: ask}
  - {command: kubectl apply -f app.yaml, want: ask}
  - {command: helm upgrade web ./chart --kube-context "$TARGET", want: ask}
  - {command: kubectl --context=staging-1 delete pod api-0, want: continue}
  - {command: kubectl --context prod-eu get pods | head, want: continue}
  - {command: kubectl apply --dry-run=server -f app.yaml, want: continue}
