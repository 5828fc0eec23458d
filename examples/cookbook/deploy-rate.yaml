# At most three deploys in any hour, however many sessions a user has open.
params:
  deploys: [helm upgrade, terraform apply, kubectl apply]
  per_hour: 3

variables:
  deploys: commands.filter(c, c.is(params.deploys) && !c.dry_run).size()

hooks:
  # Counting before the call runs takes in parallel calls. A call that is denied is not counted.
  - name: note-deploy
    event: pre_tool_use
    if: vars.deploys > 0
    remember:
      name: deploy
      amount: ${{ vars.deploys }}
      for: 1h
      scope: user

  - name: deploy-rate
    event: pre_tool_use
    if: vars.deploys > 0 && memory.count("deploy") + vars.deploys > params.per_hour
    deny: Only ${{ params.per_hour }} deploys are allowed in an hour. Wait, or ask the user.
