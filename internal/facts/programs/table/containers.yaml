# Containers and clusters.
programs:
  # --all, --force and --volumes belong to many subcommands. A file of variables is text: it is handed on, not shown.
  docker:
    aliases: [podman, nerdctl]
    flags: [volumes, tls, tlsverify]
    options:
      context: {aliases: [c], value: text}
      host: {aliases: [H], value: text}
      config: {value: text}
      log-level: {aliases: [l], value: text}
      tlscacert: {value: text}
      tlscert: {value: text}
      tlskey: {value: text}
      force: {aliases: [f]}
      all: {aliases: [a]}
      debug: {aliases: [D]}
    commands:
      exec: &exec
        operands: [text, command]
        traits: [runs_remotely]
        flags: [privileged]
        options:
          env: {aliases: [e], value: text}
          env-file: {value: text}
          user: {aliases: [u], value: text}
          workdir: {aliases: [w], value: text}
          detach-keys: {value: text}
          detach: {aliases: [d]}
          interactive: {aliases: [i]}
          tty: {aliases: [t]}
      run: &run
        operands: [image, command]
        traits: [runs_isolated]
        flags: [disable-content-trust, init, no-healthcheck, oom-kill-disable, privileged, read-only, rm, sig-proxy,
          use-api-socket]
        options:
          cidfile: {value: write}

          add-host: {value: text}
          annotation: {value: text}
          attach: {aliases: [a], value: text}
          blkio-weight: {value: text}
          blkio-weight-device: {value: text}
          cap-add: {value: text}
          cap-drop: {value: text}
          cgroup-parent: {value: text}
          cgroupns: {value: text}
          cpu-count: {value: text}
          cpu-percent: {value: text}
          cpu-period: {value: text}
          cpu-quota: {value: text}
          cpu-rt-period: {value: text}
          cpu-rt-runtime: {value: text}
          cpu-shares: {aliases: [c], value: text}
          cpus: {value: text}
          cpuset-cpus: {value: text}
          cpuset-mems: {value: text}
          detach-keys: {value: text}
          device: {value: text}
          device-cgroup-rule: {value: text}
          device-read-bps: {value: text}
          device-read-iops: {value: text}
          device-write-bps: {value: text}
          device-write-iops: {value: text}
          dns: {value: text}
          dns-option: {value: text}
          dns-search: {value: text}
          domainname: {value: text}
          entrypoint: {value: text}
          env: {aliases: [e], value: text}
          env-file: {value: text}
          expose: {value: text}
          gpus: {value: text}
          group-add: {value: text}
          health-cmd: {value: text}
          health-interval: {value: text}
          health-retries: {value: text}
          health-start-interval: {value: text}
          health-start-period: {value: text}
          health-timeout: {value: text}
          hostname: {aliases: [h], value: text}
          io-maxbandwidth: {value: text}
          io-maxiops: {value: text}
          ip: {value: text}
          ip6: {value: text}
          ipc: {value: text}
          isolation: {value: text}
          kernel-memory: {value: text}
          label: {aliases: [l], value: text}
          label-file: {value: text}
          link: {value: text}
          link-local-ip: {value: text}
          log-driver: {value: text}
          log-opt: {value: text}
          mac-address: {value: text}
          memory: {aliases: [m], value: text}
          memory-reservation: {value: text}
          memory-swap: {value: text}
          memory-swappiness: {value: text}
          mount: {value: text}
          name: {value: text}
          network: {aliases: [net], value: text}
          network-alias: {value: text}
          oom-score-adj: {value: text}
          pid: {value: text}
          pids-limit: {value: text}
          platform: {value: text}
          publish: {aliases: [p], value: text}
          pull: {value: text}
          restart: {value: text}
          runtime: {value: text}
          security-opt: {value: text}
          shm-size: {value: text}
          stop-signal: {value: text}
          stop-timeout: {value: text}
          storage-opt: {value: text}
          sysctl: {value: text}
          tmpfs: {value: text}
          ulimit: {value: text}
          user: {aliases: [u], value: text}
          userns: {value: text}
          uts: {value: text}
          volume: {aliases: [v], value: text}
          volume-driver: {value: text}
          volumes-from: {value: text}
          workdir: {aliases: [w], value: text}

          detach: {aliases: [d]}
          interactive: {aliases: [i]}
          publish-all: {aliases: [P]}
          quiet: {aliases: [q]}
          tty: {aliases: [t]}
      cp: &cp
        operands: [source, text]
        options:
          archive: {aliases: [a]}
          follow-link: {aliases: [L]}
          quiet: {aliases: [q]}
      build: &build
        operands: [remote]
        flags: [push, load, compress, disable-content-trust, force-rm, no-cache, pull, rm, squash]
        options:
          file: {aliases: [f], value: read}
          iidfile: {value: write}

          add-host: {value: text}
          build-arg: {value: text}
          build-context: {value: text}
          cache-from: {value: text}
          cache-to: {value: text}
          cgroup-parent: {value: text}
          isolation: {value: text}
          label: {value: text}
          memory: {aliases: [m], value: text}
          memory-swap: {value: text}
          network: {value: text}
          output: {aliases: [o], value: text}
          platform: {value: text}
          progress: {value: text}
          secret: {value: text}
          security-opt: {value: text}
          shm-size: {value: text}
          ssh: {value: text}
          tag: {aliases: [t], value: text}
          target: {value: text}
          ulimit: {value: text}

          quiet: {aliases: [q]}
      push: &push
        operands: [image]
        flags: [disable-content-trust]
        options:
          platform: {value: text}
          all-tags: {aliases: [a]}
          quiet: {aliases: [q]}
      pull: &pull
        operands: [image]
        flags: [disable-content-trust]
        options:
          platform: {value: text}
          all-tags: {aliases: [a]}
          quiet: {aliases: [q]}
      login:
        operands: [host]
        flags: [password-stdin]
        options:
          password: {aliases: [p], value: text}
          username: {aliases: [u], value: text}
      save: &save
        options:
          output: {aliases: [o], value: write}
          platform: {value: text}
      load: &load
        options:
          input: {aliases: [i], value: read}
          platform: {value: text}
          quiet: {aliases: [q]}
      export:
        options:
          output: {aliases: [o], value: write}
      ps:
        flags: [no-trunc]
        options:
          filter: {aliases: [f], value: text}
          format: {value: text}
          last: {aliases: ["n"], value: text}
          all: {aliases: [a]}
          latest: {aliases: [l]}
          quiet: {aliases: [q]}
          size: {aliases: [s]}
      images:
        flags: [digests, no-trunc, tree]
        options:
          filter: {aliases: [f], value: text}
          format: {value: text}
          all: {aliases: [a]}
          quiet: {aliases: [q]}
      logs: &logs
        flags: [details]
        options:
          since: {value: text}
          tail: {aliases: ["n"], value: text}
          until: {value: text}
          follow: {aliases: [f]}
          timestamps: {aliases: [t]}
      inspect:
        options:
          format: {aliases: [f], value: text}
          type: {value: text}
          size: {aliases: [s]}
      rm: &rm
        options:
          force: {aliases: [f]}
          link: {aliases: [l]}
          volumes: {aliases: [v]}
      rmi:
        flags: [no-prune]
        options:
          platform: {value: text}
          force: {aliases: [f]}
      container:
        commands:
          run: *run
          exec: *exec
          cp: *cp
          logs: *logs
          rm: *rm
      image:
        commands:
          build: *build
          push: *push
          pull: *pull
          save: *save
          load: *load
      buildx:
        commands:
          build: *build
      volume:
        commands:
          rm: {aliases: [remove]}
      compose: &compose
        flags: [all-resources, compatibility]
        options:
          dry-run: {effect: dry_run}
          file: {aliases: [f], value: text}
          project-name: {aliases: [p], value: text}
          profile: {value: text}
          env-file: {value: text}
          project-directory: {value: text}
          ansi: {value: text}
          parallel: {value: text}
          progress: {value: text}
        commands:
          down:
            flags: [remove-orphans]
            options:
              dry-run: {effect: dry_run}
              rmi: {value: text}
              timeout: {aliases: [t], value: text}
              volumes: {aliases: [v]}
          exec:
            operands: [text, command]
            traits: [runs_remotely]
            flags: [privileged]
            options:
              dry-run: {effect: dry_run}
              env: {aliases: [e], value: text}
              user: {aliases: [u], value: text}
              workdir: {aliases: [w], value: text}
              index: {value: text}
              no-tty: {aliases: [no-TTY, T]}
              interactive: {aliases: [i]}
              tty: {aliases: [t]}
              detach: {aliases: [d]}
          # Its first operand is a service, not an image.
          run:
            operands: [text, command]
            traits: [runs_isolated]
            flags: [build, no-deps, quiet-build, quiet-pull, remove-orphans, rm, use-aliases]
            options:
              dry-run: {effect: dry_run}
              cap-add: {value: text}
              cap-drop: {value: text}
              entrypoint: {value: text}
              env: {aliases: [e], value: text}
              env-from-file: {value: text}
              label: {aliases: [l], value: text}
              name: {value: text}
              publish: {aliases: [p], value: text}
              pull: {value: text}
              user: {aliases: [u], value: text}
              volume: {aliases: [v], value: text}
              workdir: {aliases: [w], value: text}
              no-tty: {aliases: [no-TTY, T]}
              tty: {aliases: [t]}
              detach: {aliases: [d]}
              interactive: {aliases: [i]}
              quiet: {aliases: [q]}
              service-ports: {aliases: [P]}
          up:
            flags: [abort-on-container-exit, abort-on-container-failure, always-recreate-deps, attach-dependencies, build,
              force-recreate, menu, no-color, no-deps, no-log-prefix, no-recreate, no-start, quiet-build, quiet-pull,
              remove-orphans, timestamps, wait]
            options:
              dry-run: {effect: dry_run}
              attach: {value: text}
              exit-code-from: {value: text}
              no-attach: {value: text}
              pull: {value: text}
              scale: {value: text}
              timeout: {aliases: [t], value: text}
              wait-timeout: {value: text}
              detach: {aliases: [d]}
              renew-anon-volumes: {aliases: [V]}
              watch: {aliases: [w]}
              "yes": {aliases: ["y"]}
          logs:
            flags: [no-color, no-log-prefix]
            options:
              dry-run: {effect: dry_run}
              index: {value: text}
              since: {value: text}
              tail: {aliases: ["n"], value: text}
              until: {value: text}
              follow: {aliases: [f]}
              timestamps: {aliases: [t]}
          rm:
            options:
              dry-run: {effect: dry_run}
              force: {aliases: [f]}
              stop: {aliases: [s]}
              volumes: {aliases: [v]}
          config:
            flags: [services]
            options:
              output: {aliases: [o], value: write}
              format: {value: text}
              quiet: {aliases: [q]}

  docker-compose:
    <<: *compose
    aliases: [podman-compose]

  kubectl:
    aliases: [oc]
    flags: [all, force, disable-compression, insecure-skip-tls-verify, match-server-version, warnings-as-errors,
      allow-missing-template-keys, ignore-not-found, no-headers, output-watch-events, server-print, show-kind, show-labels,
      show-managed-fields, watch-only, now, wait, force-conflicts, openapi-patch, overwrite, prune, server-side]
    options:
      dry-run: {value: text, optional: true, effect: dry_run}
      filename: {aliases: [f], value: remote}
      profile-output: {value: write}
      server: {aliases: [s], value: url}

      as: {value: text}
      as-group: {value: text}
      as-uid: {value: text}
      cache-dir: {value: text}
      cascade: {value: text, optional: true}
      certificate-authority: {value: text}
      chunk-size: {value: text}
      client-certificate: {value: text}
      client-key: {value: text}
      cluster: {value: text}
      container: {aliases: [c], value: text}
      context: {value: text}
      field-manager: {value: text}
      field-selector: {value: text}
      grace-period: {value: text}
      kubeconfig: {value: text}
      kustomize: {aliases: [k], value: text}
      label-columns: {aliases: [L], value: text}
      log-flush-frequency: {value: text}
      namespace: {aliases: ["n"], value: text}
      output: {aliases: [o], value: text}
      password: {value: text}
      patch: {aliases: [p], value: text}
      profile: {value: text}
      prune-allowlist: {value: text}
      replicas: {value: text}
      request-timeout: {value: text}
      selector: {aliases: [l], value: text}
      sort-by: {value: text}
      subresource: {value: text}
      template: {value: text}
      timeout: {value: text}
      tls-server-name: {value: text}
      token: {value: text}
      user: {value: text}
      username: {value: text}
      v: {value: text}
      validate: {value: text, optional: true}
      vmodule: {value: text}

      all-namespaces: {aliases: [A]}
      help: {aliases: [h]}
      quiet: {aliases: [q]}
      recursive: {aliases: [R]}
      stdin: {aliases: [i]}
      tty: {aliases: [t]}
      watch: {aliases: [w]}
    commands:
      exec:
        operands: [text, command]
        traits: [runs_remotely]
        options:
          container: {aliases: [c], value: text}
          pod-running-timeout: {value: text}
          quiet: {aliases: [q]}
          stdin: {aliases: [i]}
          tty: {aliases: [t]}
      logs:
        flags: [all-containers, all-pods, ignore-errors, insecure-skip-tls-verify-backend, prefix, timestamps]
        options:
          container: {aliases: [c], value: text}
          limit-bytes: {value: text}
          max-log-requests: {value: text}
          pod-running-timeout: {value: text}
          selector: {aliases: [l], value: text}
          since: {value: text}
          since-time: {value: text}
          tail: {value: text}
          follow: {aliases: [f]}
          previous: {aliases: [p]}
      cp: {operands: [source, text]}
      run:
        operands: [text..., command]
        traits: [runs_isolated]
        flags: [rm, attach, command, privileged]
        options:
          image: {value: image}
          env: {value: text}
          labels: {aliases: [l], value: text}
          port: {value: text}
          restart: {value: text}
          overrides: {value: text}
      debug:
        operands: [text..., command]
        traits: [runs_remotely]
        flags: [attach]
        options:
          image: {value: image}
          env: {value: text}
          target: {value: text}
          copy-to: {value: text}

  helm:
    flags: [create-namespace, install, debug, kube-insecure-skip-tls-verify]
    options:
      dry-run: {value: text, optional: true, effect: dry_run}
      kube-apiserver: {value: url}
      repo: {value: url}

      burst-limit: {value: text}
      kube-as-group: {value: text}
      kube-as-user: {value: text}
      kube-ca-file: {value: text}
      kube-context: {value: text}
      kube-tls-server-name: {value: text}
      kube-token: {value: text}
      kubeconfig: {value: text}
      namespace: {aliases: ["n"], value: text}
      qps: {value: text}
      registry-config: {value: text}
      repository-cache: {value: text}
      repository-config: {value: text}
      set: {value: text}
      set-file: {value: text}
      set-json: {value: text}
      set-string: {value: text}
      timeout: {value: text}
      values: {aliases: [f], value: text}
      version: {value: text}

      help: {aliases: [h]}
    commands:
      uninstall: {aliases: [delete, del, un]}
      install: {operands: [remote...]}
      upgrade: {operands: [remote...]}
      template: {operands: [remote...]}
      push: {operands: [read, remote]}
      pull:
        aliases: [fetch]
        operands: [remote...]
        flags: [untar]
        options:
          destination: {aliases: [d], value: write}
      show: {aliases: [inspect], operands: [text, remote]}
      repo:
        commands:
          add:
            operands: [text, url]
            flags: [force-update]
            options:
              username: {value: text}
              password: {value: text}
      registry:
        commands:
          login:
            operands: [host]
            flags: [password-stdin]
            options:
              username: {aliases: [u], value: text}
              password: {aliases: [p], value: text}

  skopeo:
    flags: [debug, insecure-policy]
    options:
      override-arch: {value: text}
      override-os: {value: text}
      policy: {value: text}
    commands:
      copy:
        operands: [image, image]
        flags: [preserve-digests, src-tls-verify, dest-tls-verify]
        options:
          digestfile: {value: write}
          format: {aliases: [f], value: text}
          authfile: {value: text}
          src-creds: {value: text}
          dest-creds: {value: text}
          retry-times: {value: text}
          all: {aliases: [a]}
          quiet: {aliases: [q]}
      inspect:
        operands: [image]
        flags: [raw, config]
        options:
          creds: {value: text}
          format: {aliases: [f], value: text}
          no-tags: {aliases: ["n"]}
      delete:
        operands: [image]
        options:
          creds: {value: text}
      list-tags:
        operands: [image]
        options:
          creds: {value: text}

  crane:
    flags: [insecure]
    options:
      platform: {value: text}
      verbose: {aliases: [v]}
    commands:
      copy: {aliases: [cp], operands: [image, image]}
      push: {operands: [read, image]}
      pull:
        operands: [image..., write]
        options:
          format: {value: text}
      export: {operands: [image, write]}
      config: {operands: [image]}
      delete: {operands: [image]}
      digest: {operands: [image]}
      ls: {operands: [image]}
      manifest: {operands: [image]}
      tag: {operands: [image]}
