# A hook's examples try that hook alone. These tests try the whole policy.
policy: policy.yaml
tests:
  - name: publishing is refused, even inside another shell
    command: sh -c 'cd web && npm publish'
    want: deny
    hook: no-publishing

  - name: everyday work goes on
    command: git push -u origin topic
    want: continue
