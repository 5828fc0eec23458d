# Packages come only from our registries, and never from a denylist.
params:
  # Write each name as the fact gives it: `celgate explain` shows that.
  denied: [npm:event-stream, npm:crossenv, pypi:python3-dateutil, cargo:rustdecimal]
  registries: [https://npm.corp.example, https://pypi.corp.example/simple]

hooks:
  - name: denied-package
    event: pre_tool_use
    if: packages.exists(p, p.ecosystem + ":" + p.name in params.denied)
    deny: This package is on the denylist. Choose another.

  # The source "" is the registry that the machine is set up for. Drop that test to make every call name ours.
  - name: foreign-registry
    event: pre_tool_use
    if: packages.exists(p, p.source != "" && !params.registries.exists(r, p.source in [r, r + "/"]))
    deny: Install packages only from the company's registries.

  - name: unknown-package
    event: pre_tool_use
    if: packages.exists(p, p.unknown)
    ask: The command does not show which packages it installs, or from where.
