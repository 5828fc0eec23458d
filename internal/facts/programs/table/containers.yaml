# Containers and clusters.
programs:
  docker:
    aliases: [podman, nerdctl]
    flags: [volumes]
    options:
      context: {aliases: [c], value: text}
      host: {aliases: [H], value: text}
      config: {value: text}
      log-level: {value: text}
      force: {aliases: [f]}
      all: {aliases: [a]}
    commands:
      exec:
        operands: [text, command]
        traits: [runs_remotely]
        options:
          env: {aliases: [e], value: text}
          env-file: {value: text}
          user: {aliases: [u], value: text}
          workdir: {aliases: [w], value: text}
          detach-keys: {value: text}
          index: {value: text}
      run:
        operands: [text, command]
        traits: [runs_isolated]
        options:
          env: {aliases: [e], value: text}
          env-file: {value: text}
          user: {aliases: [u], value: text}
          workdir: {aliases: [w], value: text}
          detach-keys: {value: text}
          index: {value: text}
          volume: {aliases: [v], value: text}
          mount: {value: text}
          publish: {aliases: [p], value: text}
          name: {value: text}
          network: {aliases: [net], value: text}
          entrypoint: {value: text}
          platform: {value: text}
          label: {aliases: [l], value: text}
          hostname: {aliases: [h], value: text}
          memory: {aliases: [m], value: text}
          cpus: {value: text}
          gpus: {value: text}
          restart: {value: text}
          add-host: {value: text}
          cap-add: {value: text}
          cap-drop: {value: text}
          device: {value: text}
          pid: {value: text}
          ipc: {value: text}
          pull: {value: text}
          security-opt: {value: text}
          shm-size: {value: text}
          tmpfs: {value: text}
          ulimit: {value: text}
          volumes-from: {value: text}
      compose:
        options:
          file: {aliases: [f], value: text}
          project-name: {aliases: [p], value: text}
          profile: {value: text}
          env-file: {value: text}
          project-directory: {value: text}
          dry-run: {effect: dry_run}
        commands:
          down:
            options:
              volumes: {aliases: [v]}
              rmi: {value: text}
              timeout: {aliases: [t], value: text}
              dry-run: {effect: dry_run}
          exec:
            operands: [text, command]
            traits: [runs_remotely]
            options:
              env: {aliases: [e], value: text}
              env-file: {value: text}
              user: {aliases: [u], value: text}
              workdir: {aliases: [w], value: text}
              detach-keys: {value: text}
              index: {value: text}
          run:
            operands: [text, command]
            traits: [runs_isolated]
            options:
              env: {aliases: [e], value: text}
              env-file: {value: text}
              user: {aliases: [u], value: text}
              workdir: {aliases: [w], value: text}
              detach-keys: {value: text}
              index: {value: text}
              volume: {aliases: [v], value: text}
              mount: {value: text}
              publish: {aliases: [p], value: text}
              name: {value: text}
              network: {aliases: [net], value: text}
              entrypoint: {value: text}
              platform: {value: text}
              label: {aliases: [l], value: text}
              hostname: {aliases: [h], value: text}
              memory: {aliases: [m], value: text}
              cpus: {value: text}
              gpus: {value: text}
              restart: {value: text}
              add-host: {value: text}
              cap-add: {value: text}
              cap-drop: {value: text}
              device: {value: text}
              pid: {value: text}
              ipc: {value: text}
              pull: {value: text}
              security-opt: {value: text}
              shm-size: {value: text}
              tmpfs: {value: text}
              ulimit: {value: text}
              volumes-from: {value: text}
      container:
        commands:
          exec:
            operands: [text, command]
            traits: [runs_remotely]
            options:
              env: {aliases: [e], value: text}
              env-file: {value: text}
              user: {aliases: [u], value: text}
              workdir: {aliases: [w], value: text}
              detach-keys: {value: text}
              index: {value: text}
          run:
            operands: [text, command]
            traits: [runs_isolated]
            options:
              env: {aliases: [e], value: text}
              env-file: {value: text}
              user: {aliases: [u], value: text}
              workdir: {aliases: [w], value: text}
              detach-keys: {value: text}
              index: {value: text}
              volume: {aliases: [v], value: text}
              mount: {value: text}
              publish: {aliases: [p], value: text}
              name: {value: text}
              network: {aliases: [net], value: text}
              entrypoint: {value: text}
              platform: {value: text}
              label: {aliases: [l], value: text}
              hostname: {aliases: [h], value: text}
              memory: {aliases: [m], value: text}
              cpus: {value: text}
              gpus: {value: text}
              restart: {value: text}
              add-host: {value: text}
              cap-add: {value: text}
              cap-drop: {value: text}
              device: {value: text}
              pid: {value: text}
              ipc: {value: text}
              pull: {value: text}
              security-opt: {value: text}
              shm-size: {value: text}
              tmpfs: {value: text}
              ulimit: {value: text}
              volumes-from: {value: text}
      cp: {operands: [source, text]}
      volume:
        commands:
          rm: {aliases: [remove]}

  docker-compose:
    aliases: [podman-compose]
    options:
      file: {aliases: [f], value: text}
      project-name: {aliases: [p], value: text}
      profile: {value: text}
      env-file: {value: text}
      project-directory: {value: text}
      dry-run: {effect: dry_run}
    commands:
      down:
        options:
          volumes: {aliases: [v]}
          rmi: {value: text}
          timeout: {aliases: [t], value: text}
          dry-run: {effect: dry_run}
      exec:
        operands: [text, command]
        traits: [runs_remotely]
        options:
          env: {aliases: [e], value: text}
          env-file: {value: text}
          user: {aliases: [u], value: text}
          workdir: {aliases: [w], value: text}
          detach-keys: {value: text}
          index: {value: text}
      run:
        operands: [text, command]
        traits: [runs_isolated]
        options:
          env: {aliases: [e], value: text}
          env-file: {value: text}
          user: {aliases: [u], value: text}
          workdir: {aliases: [w], value: text}
          detach-keys: {value: text}
          index: {value: text}
          volume: {aliases: [v], value: text}
          mount: {value: text}
          publish: {aliases: [p], value: text}
          name: {value: text}
          network: {aliases: [net], value: text}
          entrypoint: {value: text}
          platform: {value: text}
          label: {aliases: [l], value: text}
          hostname: {aliases: [h], value: text}
          memory: {aliases: [m], value: text}
          cpus: {value: text}
          gpus: {value: text}
          restart: {value: text}
          add-host: {value: text}
          cap-add: {value: text}
          cap-drop: {value: text}
          device: {value: text}
          pid: {value: text}
          ipc: {value: text}
          pull: {value: text}
          security-opt: {value: text}
          shm-size: {value: text}
          tmpfs: {value: text}
          ulimit: {value: text}
          volumes-from: {value: text}

  kubectl:
    aliases: [oc]
    flags: [all, force]
    options:
      namespace: {aliases: ["n"], value: text}
      context: {value: text}
      cluster: {value: text}
      user: {value: text}
      kubeconfig: {value: text}
      server: {aliases: [s], value: url}
      token: {value: text}
      as: {value: text}
      as-group: {value: text}
      request-timeout: {value: text}
      v: {value: text}
      filename: {aliases: [f], value: remote}
      cache-dir: {value: text}
      certificate-authority: {value: text}
      client-certificate: {value: text}
      client-key: {value: text}
      tls-server-name: {value: text}
      kustomize: {aliases: [k], value: text}
      selector: {aliases: [l], value: text}
      field-selector: {value: text}
      output: {aliases: [o], value: text}
      container: {aliases: [c], value: text}
      replicas: {value: text}
      grace-period: {value: text}
      timeout: {value: text}
      dry-run: {value: text, optional: true, effect: dry_run}
      all-namespaces: {aliases: [A]}
      help: {aliases: [h]}
    commands:
      exec: {operands: [text, command], traits: [runs_remotely]}
      logs:
        options:
          follow: {aliases: [f]}
          previous: {aliases: [p]}
      cp: {operands: [source, text]}

  helm:
    options:
      namespace: {aliases: ["n"], value: text}
      kube-context: {value: text}
      kube-apiserver: {value: url}
      kube-token: {value: text}
      kubeconfig: {value: text}
      values: {aliases: [f], value: text}
      set: {value: text}
      dry-run: {value: text, optional: true, effect: dry_run}
      help: {aliases: [h]}
    commands:
      uninstall: {aliases: [delete, del, un]}
