# git and the tools around it.
programs:
  git:
    traits: [abbreviations, own_options]
    behavior: git
    options:
      C: {value: directory}
      c: {value: text}
      config-env: {value: text}
      git-dir: {value: text}
      work-tree: {value: text}
      namespace: {value: text}
      exec-path: {value: text, optional: true}
      attr-source: {value: text}
      super-prefix: {value: text}
    commands:
      add:
        aliases: [stage]
        operands: [read...]
        flags: [pathspec-file-nul]
        options:
          pathspec-from-file: {value: text}
          all: {aliases: [A]}
          force: {aliases: [f]}
          dry-run: {aliases: ["n"], effect: dry_run}
          update: {aliases: [u]}
          patch: {aliases: [p]}
          chmod: {value: text}
      am:
        flags: [abort, continue, quit, skip]
        options:
          strategy: {aliases: [s], value: text}
          strategy-option: {aliases: [X], value: text}
          gpg-sign: {aliases: [S], value: text, optional: true}
      apply:
        operands: [read...]
        behavior: patch
        options:
          check: {aliases: [stat, numstat], effect: dry_run, asked_as: [dry-run]}
          directory: {value: text}
          exclude: {value: text}
          include: {value: text}
          p: {value: text}
      blame:
        operands: [read...]
        options:
          L: {value: text}
          contents: {value: read}
      bisect:
        commands:
          run: {operands: [command]}
      branch:
        options:
          delete: {aliases: [d]}
          force: {aliases: [f]}
          D: {implies: [delete, force]}
          move: {aliases: [m]}
          M: {implies: [move, force]}
          copy: {aliases: [c]}
          C: {implies: [copy, force]}
          list: {aliases: [l]}
          all: {aliases: [a]}
          remotes: {aliases: [r]}
          set-upstream-to: {aliases: [u], value: text}
          track: {aliases: [t], value: text, optional: true}
          sort: {value: text}
          format: {value: text}
          points-at: {value: text}
          verbose: {aliases: [v]}
      cat-file: {operands: [git_object...]}
      checkout:
        behavior: git_checkout
        flags: [pathspec-file-nul, ours, theirs, overlay, progress, ignore-skip-worktree-bits, guess]
        options:
          pathspec-from-file: {value: text}
          patch: {aliases: [p]}
          quiet: {aliases: [q]}
          merge: {aliases: [m]}
          conflict: {value: text}
          unified: {aliases: [U], value: text}
          inter-hunk-context: {value: text}
          recurse-submodules: {value: text, optional: true}
          force: {aliases: [f]}
          b: {value: text}
          B: {value: text}
          orphan: {value: text}
          track: {value: text, optional: true}
          t: {implies: [track]}
          detach: {aliases: [d]}
      checkout-index:
        options:
          force: {aliases: [f]}
          all: {aliases: [a]}
          prefix: {value: text}
      cherry-pick:
        flags: [abort, continue, quit, skip]
        options:
          strategy: {aliases: [s], value: text}
          strategy-option: {aliases: [X], value: text}
          gpg-sign: {aliases: [S], value: text, optional: true}
          mainline: {aliases: [m], value: text}
          no-commit: {aliases: ["n"]}
      clean:
        flags: [d, x, X]
        options:
          force: {aliases: [f]}
          dry-run: {aliases: ["n"], effect: dry_run}
          interactive: {aliases: [i]}
          exclude: {aliases: [e], value: text}
          quiet: {aliases: [q]}
      clone:
        operands: [remote, write]
        options:
          branch: {aliases: [b], value: text}
          depth: {value: text}
          origin: {aliases: [o], value: text}
          config: {aliases: [c], value: text}
          reference: {value: text}
          filter: {value: text}
          jobs: {aliases: [j], value: text}
          upload-pack: {aliases: [u], value: shell}
      commit:
        flags: [pathspec-file-nul, amend, verify, allow-empty]
        options:
          pathspec-from-file: {value: text}
          message: {aliases: [m], value: text}
          file: {aliases: [F], value: read}
          all: {aliases: [a]}
          no-verify: {aliases: ["n"]}
          dry-run: {effect: dry_run}
          author: {value: text}
          date: {value: text}
          fixup: {value: text}
          squash: {value: text}
          reuse-message: {aliases: [C], value: text}
          reedit-message: {aliases: [c], value: text}
          template: {aliases: [t], value: text}
          trailer: {value: text}
          cleanup: {value: text}
          gpg-sign: {aliases: [S], value: text, optional: true}
          signoff: {aliases: [s]}
          untracked-files: {aliases: [u], value: text, optional: true}
      config:
        flags: [global, system, local, unset, get]
        options:
          file: {aliases: [f], value: text}
          list: {aliases: [l]}
      fetch:
        operands: [remote]
        flags: [all]
        options:
          force: {aliases: [f]}
          prune: {aliases: [p]}
          tags: {aliases: [t]}
          depth: {value: text}
          jobs: {aliases: [j], value: text}
          dry-run: {effect: dry_run}
          upload-pack: {value: shell}
      filter-branch:
        options:
          force: {aliases: [f]}
          tree-filter: {value: text}
          index-filter: {value: text}
          env-filter: {value: text}
          msg-filter: {value: text}
      filter-repo:
        options:
          force: {aliases: [f]}
          dry-run: {aliases: [analyze], effect: dry_run}
          path: {value: text}
      gc:
        flags: [aggressive, auto, force]
        options:
          prune: {value: text, optional: true}
      ls-remote: {operands: [remote]}
      merge:
        flags: [abort, continue, quit, skip, no-verify, squash]
        options:
          strategy: {aliases: [s], value: text}
          strategy-option: {aliases: [X], value: text}
          gpg-sign: {aliases: [S], value: text, optional: true}
          message: {aliases: [m], value: text}
          file: {aliases: [F], value: read}
      mv:
        behavior: move
        options:
          force: {aliases: [f]}
          dry-run: {aliases: ["n"], effect: dry_run}
      prune:
        options:
          dry-run: {aliases: ["n"], effect: dry_run}
          expire: {value: text}
      pull:
        operands: [remote]
        flags: [abort, continue, quit, skip]
        options:
          strategy: {aliases: [s], value: text}
          strategy-option: {aliases: [X], value: text}
          gpg-sign: {aliases: [S], value: text, optional: true}
          force: {aliases: [f]}
          rebase: {aliases: [r], value: text, optional: true}
          depth: {value: text}
          dry-run: {effect: dry_run}
      push:
        operands: [remote]
        flags: [force-if-includes, mirror, prune, tags, follow-tags, no-verify, verify, atomic]
        options:
          force: {aliases: [f]}
          force-with-lease: {value: text, optional: true}
          delete: {aliases: [d]}
          all: {aliases: [branches]}
          dry-run: {aliases: ["n"], effect: dry_run}
          set-upstream: {aliases: [u]}
          push-option: {aliases: [o], value: text}
          repo: {value: remote}
          receive-pack: {aliases: [exec], value: text}
          quiet: {aliases: [q]}
          verbose: {aliases: [v]}
      read-tree:
        flags: [reset, u, m]
        options:
          dry-run: {aliases: ["n"], effect: dry_run}
      rebase:
        flags: [abort, continue, quit, skip, root, no-verify, autosquash]
        options:
          strategy: {aliases: [s], value: text}
          strategy-option: {aliases: [X], value: text}
          gpg-sign: {aliases: [S], value: text, optional: true}
          interactive: {aliases: [i]}
          exec: {aliases: [x], value: shell}
          onto: {value: text}
          force-rebase: {aliases: [f]}
      reflog:
        flags: [all]
        options:
          dry-run: {aliases: ["n"], effect: dry_run}
          expire: {value: text}
          expire-unreachable: {value: text}
      remote:
        commands:
          remove: {aliases: [rm]}
          add: {operands: [text, remote]}
          set-url: {operands: [text, remote]}
      reset:
        flags: [pathspec-file-nul, hard, soft, mixed, merge, keep]
        options:
          pathspec-from-file: {value: text}
          patch: {aliases: [p]}
          quiet: {aliases: [q]}
      restore:
        behavior: git_checkout
        flags: [pathspec-file-nul, ours, theirs, overlay, progress, ignore-skip-worktree-bits, ignore-unmerged]
        options:
          pathspec-from-file: {value: text}
          patch: {aliases: [p]}
          quiet: {aliases: [q]}
          merge: {aliases: [m]}
          conflict: {value: text}
          unified: {aliases: [U], value: text}
          inter-hunk-context: {value: text}
          recurse-submodules: {value: text, optional: true}
          source: {aliases: [s], value: text}
          staged: {aliases: [S]}
          worktree: {aliases: [W]}
      rev-parse: {behavior: print_directory}
      revert:
        flags: [abort, continue, quit, skip]
        options:
          strategy: {aliases: [s], value: text}
          strategy-option: {aliases: [X], value: text}
          gpg-sign: {aliases: [S], value: text, optional: true}
          mainline: {aliases: [m], value: text}
          no-commit: {aliases: ["n"]}
      rm:
        operands: [delete...]
        flags: [pathspec-file-nul, ignore-unmatch]
        options:
          pathspec-from-file: {value: text}
          force: {aliases: [f]}
          cached: {effect: keeps_files}
          dry-run: {aliases: ["n"], effect: dry_run}
          recursive: {aliases: [r], effect: recursive}
          quiet: {aliases: [q]}
      show: {operands: [git_object...]}
      stash:
        flags: [pathspec-file-nul]
        options:
          pathspec-from-file: {value: text}
          message: {aliases: [m], value: text}
          include-untracked: {aliases: [u]}
          all: {aliases: [a]}
          keep-index: {aliases: [k]}
          patch: {aliases: [p]}
          quiet: {aliases: [q]}
      submodule:
        options:
          force: {aliases: [f]}
        commands:
          foreach: {operands: [command], traits: [joins_command]}
          deinit:
            options:
              force: {aliases: [f]}
          add:
            operands: [remote]
            options:
              branch: {aliases: [b], value: text}
              name: {value: text}
              depth: {value: text}
      switch:
        flags: [discard-changes]
        options:
          force: {aliases: [f]}
          create: {aliases: [c], value: text}
          force-create: {aliases: [C], value: text}
          orphan: {value: text}
          detach: {aliases: [d]}
          track: {value: text, optional: true}
          t: {implies: [track]}
          merge: {aliases: [m]}
          conflict: {value: text}
          quiet: {aliases: [q]}
      tag:
        options:
          delete: {aliases: [d]}
          force: {aliases: [f]}
          annotate: {aliases: [a]}
          message: {aliases: [m], value: text}
          file: {aliases: [F], value: read}
          list: {aliases: [l]}
          local-user: {aliases: [u], value: text}
          sign: {aliases: [s]}
          sort: {value: text}
      update-ref:
        flags: [stdin]
        options:
          delete: {aliases: [d]}
          m: {value: text}
      worktree:
        options:
          force: {aliases: [f]}
          b: {value: text}
          B: {value: text}
          dry-run: {aliases: ["n"], effect: dry_run}
          reason: {value: text}

  gh:
    options:
      repo: {aliases: [R], value: text}
      body: {aliases: [b], value: text}
      body-file: {aliases: [F], value: read}
      title: {aliases: [t], value: text}
      method: {aliases: [X], value: text}
      field: {aliases: [f], value: text}
      header: {aliases: [H], value: text}
      jq: {aliases: [q], value: text}
      "yes": {aliases: ["y"]}
    commands:
      gist:
        commands:
          create:
            aliases: [new]
            operands: [read...]
            options:
              desc: {aliases: [d], value: text}
              filename: {aliases: [f], value: text}
