# Cloud and infrastructure tools.
programs:
  terraform:
    aliases: [tofu, terragrunt]
    traits: [single_dash]
    flags: [auto-approve, destroy]
    options:
      chdir: {value: directory}
      var: {value: text}
      var-file: {value: text}
      target: {value: text}
      out: {value: text}
      dry-run: {effect: dry_run}
      help: {aliases: [h]}
    commands: {}

  pulumi:
    options:
      cwd: {aliases: [C], value: directory}
      stack: {aliases: [s], value: text}
      "yes": {aliases: ["y"]}
      preview-only: {effect: dry_run, asked_as: [dry-run]}
      help: {aliases: [h]}
    commands:
      destroy: {aliases: [down]}

  aws:
    flags: [debug]
    options:
      profile: {value: text}
      region: {value: text}
      output: {value: text}
      query: {value: text}
      endpoint-url: {value: url}
      ca-bundle: {value: text}
      color: {value: text}
      exclude: {value: text}
      include: {value: text}
      dry-run: {aliases: [dryrun], effect: dry_run}
      recursive: {effect: recursive}
    commands:
      s3:
        commands:
          cp: {operands: [source, destination]}
          sync: {operands: [source, destination], traits: [always_recursive]}

  gcloud:
    options:
      project: {value: text}
      account: {value: text}
      configuration: {value: text}
      region: {value: text}
      zone: {value: text}
      format: {value: text}
      filter: {value: text}
      quiet: {aliases: [q]}
      help: {aliases: [h]}
    commands: {}

  gsutil:
    options:
      o: {value: text}
      h: {value: text}
      u: {value: text}
      recursive: {aliases: [r, R], effect: recursive}
    commands:
      cp: {operands: [source..., destination]}

  az:
    options:
      subscription: {value: text}
      resource-group: {aliases: [g], value: text}
      name: {aliases: ["n"], value: text}
      output: {aliases: [o], value: text}
      query: {value: text}
      "yes": {aliases: ["y"]}
      help: {aliases: [h]}
    commands: {}
