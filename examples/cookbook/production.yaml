# A person approves changes to production. Reading it needs no approval.
params:
  reads: [kubectl get, kubectl describe, kubectl logs, kubectl top, helm list, helm status]

hooks:
  - name: production-cluster
    event: pre_tool_use
    # Without a context the command takes the current one, which may be production.
    if: >-
      commands.exists(c, c.is(["kubectl", "helm"]) && !c.is(params.reads) && !c.dry_run
        && !(c.value("context") + c.value("kube-context") + c.value("cluster") + c.value("server")).matches("^(dev|staging)(-[0-9]+)?$"))
    ask: This may change production. Name a dev or staging context, or have the user approve it.
