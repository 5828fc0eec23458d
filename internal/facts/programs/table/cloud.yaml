# Cloud and infrastructure tools.
programs:
  terraform:
    aliases: [tofu, terragrunt]
    traits: [single_dash]
    flags: [auto-approve, destroy, no-color, json, upgrade, reconfigure, migrate-state, refresh-only, compact-warnings,
      detailed-exitcode]
    options:
      chdir: {value: directory}
      out: {value: write}
      dry-run: {effect: dry_run}
      var: {value: text}
      var-file: {value: text}
      target: {value: text}
      backend-config: {value: text}
      replace: {value: text}
      parallelism: {value: text}
      lock-timeout: {value: text}
      state: {value: text}
      input: {value: text, optional: true}
      lock: {value: text, optional: true}
      refresh: {value: text, optional: true}
      help: {aliases: [h]}
    commands: {}

  pulumi:
    options:
      cwd: {aliases: [C], value: directory}
      preview-only: {effect: dry_run, asked_as: [dry-run]}
      stack: {aliases: [s], value: text}
      "yes": {aliases: ["y"]}
      help: {aliases: [h]}
    commands:
      destroy: {aliases: [down]}

  aws:
    flags: [debug, no-cli-pager, no-paginate, no-sign-request, no-verify-ssl]
    options:
      endpoint-url: {value: url}
      dry-run: {aliases: [dryrun], effect: dry_run}
      recursive: {effect: recursive}
      profile: {value: text}
      region: {value: text}
      output: {value: text}
      query: {value: text}
      ca-bundle: {value: text}
      color: {value: text}
      exclude: {value: text}
      include: {value: text}
      cli-read-timeout: {value: text}
      cli-connect-timeout: {value: text}
      cli-binary-format: {value: text}
    commands:
      s3:
        commands:
          cp:
            operands: [source, destination]
            flags: [quiet, only-show-errors, no-progress, follow-symlinks]
            options:
              acl: {value: text}
              storage-class: {value: text}
              content-type: {value: text}
              cache-control: {value: text}
              metadata: {value: text}
              sse-kms-key-id: {value: text}
          sync:
            operands: [source, destination]
            traits: [always_recursive]
            flags: [quiet, only-show-errors, no-progress, follow-symlinks, delete, size-only, exact-timestamps]
            options:
              acl: {value: text}
              storage-class: {value: text}
              content-type: {value: text}
              cache-control: {value: text}
              metadata: {value: text}
              sse-kms-key-id: {value: text}
          mv:
            operands: [source, destination]
            flags: [quiet, only-show-errors, no-progress, follow-symlinks]
            options:
              acl: {value: text}
              storage-class: {value: text}
              content-type: {value: text}
              cache-control: {value: text}
              metadata: {value: text}
              sse-kms-key-id: {value: text}

  gcloud:
    options:
      project: {value: text}
      account: {value: text}
      configuration: {value: text}
      region: {value: text}
      zone: {value: text}
      format: {value: text}
      filter: {value: text}
      impersonate-service-account: {value: text}
      billing-project: {value: text}
      verbosity: {value: text}
      limit: {value: text}
      sort-by: {value: text}
      quiet: {aliases: [q]}
      help: {aliases: [h]}
    commands:
      storage:
        commands:
          cp:
            operands: [source..., destination]
            options:
              recursive: {aliases: [r, R], effect: recursive}

  gsutil:
    flags: [m, q]
    options:
      recursive: {aliases: [r, R], effect: recursive}
      o: {value: text}
      h: {value: text}
      u: {value: text}
    commands:
      cp: {operands: [source..., destination]}
      rsync: {operands: [source, destination]}

  az:
    flags: [debug, verbose, only-show-errors, no-wait]
    options:
      subscription: {value: text}
      resource-group: {aliases: [g], value: text}
      name: {aliases: ["n"], value: text}
      output: {aliases: [o], value: text}
      query: {value: text}
      "yes": {aliases: ["y"]}
      help: {aliases: [h]}
    commands: {}
