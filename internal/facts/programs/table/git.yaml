# git and the tools around it.
#
# Options that several subcommands share are written once, under an anchor. In {a, b}, each name is an option without a value.
programs:
  git:
    read_only: true # without a subcommand, as in git --version
    traits: [abbreviations, own_options]
    behavior: git
    flags: [no-optional-locks, no-replace-objects, no-lazy-fetch, no-advice, literal-pathspecs, glob-pathspecs, noglob-pathspecs,
      icase-pathspecs]
    options:
      C: {value: directory}
      no-pager: {aliases: [P]}
      version: {aliases: [v]}
      # These choose settings or programs, and settings can name programs to run.
      c: {value: text, read_only: false}
      config-env: {value: text, read_only: false}
      git-dir: {value: text, read_only: false}
      work-tree: {value: text, read_only: false}
      bare: {read_only: false}
      namespace: {value: text, read_only: false}
      exec-path: {value: text, optional: true, read_only: false}
      attr-source: {value: text, read_only: false}
      super-prefix: {value: text, read_only: false}
      paginate: {aliases: [p], read_only: false}
    commands:
      # History and differences. An operand is a revision or a path, and both pass for paths.

      diff:
        operands: [path...]
        read_only: true
        flags: [merge-base, base, ours, theirs, oneline]
        options:
          cached: {aliases: [staged]}
          no-index: {read_only: false} # it shows any two files
          <<: &diff
            <<: &diff_flags {raw, patch-with-raw, patch-with-stat, numstat, shortstat, compact-summary, summary, name-only, name-status,
              check, exit-code, quiet, z, R, binary, full-index, minimal, patience, histogram, indent-heuristic, ignore-space-at-eol,
              ignore-cr-at-eol, ignore-blank-lines, find-copies-harder, pickaxe-all, pickaxe-regex, default-prefix, no-prefix, no-color,
              no-color-moved, no-renames, no-relative, no-abbrev, no-ext-diff, no-textconv}
            patch: {aliases: [p, u]}
            no-patch: {aliases: [s]}
            text: {aliases: [a]}
            ignore-all-space: {aliases: [w]}
            ignore-space-change: {aliases: [b]}
            function-context: {aliases: [W]}
            irreversible-delete: {aliases: [D]}
            unified: {aliases: [U], value: text, optional: true}
            stat: {value: text, optional: true}
            dirstat: {aliases: [X], value: text, optional: true}
            find-renames: {aliases: [M], value: text, optional: true}
            find-copies: {aliases: [C], value: text, optional: true}
            break-rewrites: {aliases: [B], value: text, optional: true}
            abbrev: {value: text, optional: true}
            color: {value: text, optional: true}
            color-moved: {value: text, optional: true}
            color-words: {value: text, optional: true}
            word-diff: {value: text, optional: true}
            relative: {value: text, optional: true}
            submodule: {value: text, optional: true}
            ignore-submodules: {value: text, optional: true}
            S: {value: text}
            G: {value: text}
            ignore-matching-lines: {aliases: [I], value: text}
            diff-filter: {value: text}
            diff-algorithm: {value: text}
            word-diff-regex: {value: text}
            inter-hunk-context: {value: text}
            stat-width: {value: text}
            stat-count: {value: text}
            src-prefix: {value: text}
            dst-prefix: {value: text}
            O: {value: read}
            output: {value: write}
            # These run programs that the settings name.
            ext-diff: {read_only: false}
            textconv: {read_only: false}

      log:
        operands: [path...]
        read_only: true
        traits: [number_options]
        flags: [follow, source, full-diff, mailmap, use-mailmap]
        options:
          L: {value: git_object} # range:path
          decorate-refs: {value: text}
          decorate-refs-exclude: {value: text}
          <<:
            - *diff
            - &commits # which ones
              <<: {all, not, reflog, merges, no-merges, first-parent, reverse, topo-order, date-order, author-date-order, boundary,
                left-right, left-only, right-only, cherry, cherry-pick, cherry-mark, full-history, simplify-merges,
                simplify-by-decoration, all-match, invert-grep}
              max-count: {aliases: ["n"], value: text}
              skip: {value: text}
              since: {aliases: [after], value: text}
              until: {aliases: [before], value: text}
              author: {value: text}
              committer: {value: text}
              grep: {value: text}
              glob: {value: text}
              exclude: {value: text}
              regexp-ignore-case: {aliases: [i]}
              extended-regexp: {aliases: [E]}
              fixed-strings: {aliases: [F]}
              perl-regexp: {aliases: [P]}
              branches: {value: text, optional: true}
              tags: {value: text, optional: true}
              remotes: {value: text, optional: true}
              min-parents: {value: text, optional: true}
              max-parents: {value: text, optional: true}
              ancestry-path: {value: text, optional: true}
              no-walk: {value: text, optional: true}
            - &layout # how they are shown
              <<: {oneline, graph, parents, children, abbrev-commit, no-abbrev-commit, relative-date, no-decorate, no-notes,
                no-show-signature, root, m, c, cc}
              pretty: {value: text, optional: true}
              format: {value: text, optional: true}
              decorate: {value: text, optional: true}
              notes: {value: text, optional: true}
              date: {value: text}
              walk-reflogs: {aliases: [g]}
              show-signature: {read_only: false} # it runs gpg
              # These can merge again, with the drivers that the settings name.
              remerge-diff: {read_only: false}
              diff-merges: {value: text, read_only: false}

      show:
        operands: [git_object...]
        read_only: true
        traits: [number_options]
        flags: [first-parent]
        options:
          <<: [*diff, *layout]
          max-count: {aliases: ["n"], value: text}

      whatchanged:
        options:
          output: {value: write}

      diff-tree:
        operands: [path...]
        read_only: true
        flags: [r, t, m, c, cc, root, no-commit-id]
        options:
          <<: &changes
            <<: *diff_flags
            patch: {aliases: [p, u]}
            no-patch: {aliases: [s]}
            stat: {value: text, optional: true}
            find-renames: {aliases: [M], value: text, optional: true}
            diff-filter: {value: text}
            output: {value: write}
          pretty: {value: text, optional: true}
      diff-index: {operands: [path...], read_only: true, flags: [cached], options: *changes}
      diff-files: {operands: [path...], read_only: true, options: *changes}

      rev-list:
        operands: [path...]
        read_only: true
        traits: [number_options]
        flags: [count, objects, oneline, parents, children, abbrev-commit, timestamp, quiet, no-commit-header]
        options:
          <<: *commits
          pretty: {value: text, optional: true}
          format: {value: text, optional: true}
          output: {value: write}

      shortlog:
        operands: [path...]
        read_only: true
        traits: [number_options]
        flags: [all, merges, no-merges, first-parent]
        options:
          summary: {aliases: [s]}
          numbered: {aliases: ["n"]}
          email: {aliases: [e]}
          committer: {aliases: [c]}
          group: {value: text}
          since: {aliases: [after], value: text}
          until: {aliases: [before], value: text}
          author: {value: text}
          grep: {value: text}
          format: {value: text, optional: true}
          output: {value: write}

      blame:
        operands: [read...]
        read_only: true
        flags: [b, c, l, s, t, w, root, line-porcelain, incremental, first-parent, show-stats]
        options:
          L: {value: text}
          porcelain: {aliases: [p]}
          show-email: {aliases: [e]}
          show-name: {aliases: [f]}
          show-number: {aliases: ["n"]}
          M: {value: text, optional: true}
          C: {value: text, optional: true}
          abbrev: {value: text, optional: true}
          date: {value: text}
          since: {value: text}
          ignore-rev: {value: text}
          ignore-revs-file: {value: read}
          contents: {value: read}
          output: {value: write}

      reflog: # it has no operands, since a word that is not listed here may be a subcommand that writes
        read_only: true
        traits: [number_options]
        options:
          <<: &reflog
            <<: *layout
            all: {}
            max-count: {aliases: ["n"], value: text}
            since: {aliases: [after], value: text}
            until: {aliases: [before], value: text}
            grep-reflog: {value: text}
            output: {value: write}
          dry-run: {effect: dry_run, asked_as: ["n"], read_only: false}
          expire: {value: text, read_only: false}
          expire-unreachable: {value: text, read_only: false}
        commands:
          show: {operands: [path...], read_only: true, traits: [number_options], options: *reflog}
          expire: &reflog_expire
            flags: [all, rewrite, updateref, stale-fix, verbose]
            options:
              dry-run: {aliases: ["n"], effect: dry_run}
              expire: {value: text}
              expire-unreachable: {value: text}
          delete: *reflog_expire

      # The working tree, the index and the objects.

      status:
        operands: [path...]
        read_only: true
        flags: [long, show-stash, ahead-behind, no-ahead-behind, renames, no-renames, no-column]
        options:
          short: {aliases: [s]}
          branch: {aliases: [b]}
          verbose: {aliases: [v]}
          "null": {aliases: [z]}
          porcelain: {value: text, optional: true}
          untracked-files: {aliases: [u], value: text, optional: true}
          ignored: {value: text, optional: true}
          ignore-submodules: {value: text, optional: true}
          find-renames: {aliases: [M], value: text, optional: true}
          column: {value: text, optional: true}

      grep:
        operands: [pattern, read...]
        read_only: true
        traits: [number_options, always_recursive]
        flags: [h, H, I, cached, untracked, exclude-standard, recurse-submodules, full-name, column, heading, break, and, or, not,
          all-match, no-color]
        options:
          e: {value: pattern}
          f: {value: pattern_file}
          extended-regexp: {aliases: [E]}
          fixed-strings: {aliases: [F]}
          basic-regexp: {aliases: [G]}
          perl-regexp: {aliases: [P]}
          ignore-case: {aliases: [i]}
          invert-match: {aliases: [v]}
          word-regexp: {aliases: [w]}
          text: {aliases: [a]}
          recursive: {aliases: [r]}
          line-number: {aliases: ["n"]}
          files-with-matches: {aliases: [l, name-only]}
          files-without-match: {aliases: [L]}
          only-matching: {aliases: [o]}
          count: {aliases: [c]}
          quiet: {aliases: [q]}
          "null": {aliases: [z]}
          show-function: {aliases: [p]}
          function-context: {aliases: [W]}
          after-context: {aliases: [A], value: text}
          before-context: {aliases: [B], value: text}
          context: {aliases: [C], value: text}
          max-count: {aliases: [m], value: text}
          max-depth: {value: text}
          threads: {value: text}
          color: {value: text, optional: true}
          open-files-in-pager: {aliases: [O], value: shell, optional: true, read_only: false}
          textconv: {read_only: false}
          # These also search the files that git is told to ignore.
          no-index: {read_only: false}
          no-exclude-standard: {read_only: false}

      ls-files:
        operands: [path...]
        read_only: true
        flags: [t, v, f, z, directory, no-empty-directory, exclude-standard, error-unmatch, full-name, recurse-submodules, deduplicate, eol]
        options:
          cached: {aliases: [c]}
          deleted: {aliases: [d]}
          modified: {aliases: [m]}
          others: {aliases: [o]}
          ignored: {aliases: [i]}
          stage: {aliases: [s]}
          unmerged: {aliases: [u]}
          killed: {aliases: [k]}
          exclude: {aliases: [x], value: text}
          exclude-from: {aliases: [X], value: read}
          with-tree: {value: text}
          format: {value: text}
          abbrev: {value: text, optional: true}

      ls-tree:
        operands: [text, path...]
        read_only: true
        flags: [d, r, t, z, name-only, name-status, object-only, full-name, full-tree]
        options:
          long: {aliases: [l]}
          format: {value: text}
          abbrev: {value: text, optional: true}

      cat-file:
        operands: [git_object...]
        read_only: true
        flags: [p, t, s, e]
        options:
          batch-check: {value: text, optional: true}
          batch: {value: text, optional: true, read_only: false} # its input names what to show
          textconv: {read_only: false}
          filters: {read_only: false}

      check-ignore:
        operands: [path...]
        read_only: true
        flags: [no-index]
        options:
          verbose: {aliases: [v]}
          quiet: {aliases: [q]}
          non-matching: {aliases: ["n"]}

      check-attr:
        operands: [path...]
        read_only: true
        flags: [cached]
        options:
          all: {aliases: [a]}

      count-objects:
        read_only: true
        options:
          verbose: {aliases: [v]}
          human-readable: {aliases: [H]}

      # Names of commits.

      rev-parse:
        operands: [text...]
        read_only: true
        behavior: print_directory
        flags: [verify, symbolic, symbolic-full-name, all, not, revs-only, show-toplevel, show-prefix, show-cdup, git-dir, git-common-dir,
          absolute-git-dir, show-superproject-working-tree, is-inside-work-tree, is-inside-git-dir, is-bare-repository,
          is-shallow-repository]
        options:
          quiet: {aliases: [q]}
          short: {value: text, optional: true}
          abbrev-ref: {value: text, optional: true}
          path-format: {value: text}
          show-object-format: {value: text, optional: true}
          branches: {value: text, optional: true}
          tags: {value: text, optional: true}
          remotes: {value: text, optional: true}
          git-path: {value: text}

      merge-base:
        operands: [text...]
        read_only: true
        flags: [is-ancestor, fork-point, octopus, independent]
        options:
          all: {aliases: [a]}

      describe:
        operands: [text...]
        read_only: true
        flags: [all, tags, always, long, contains, exact-match, first-parent]
        options:
          abbrev: {value: text, optional: true}
          dirty: {value: text, optional: true}
          match: {value: text}
          exclude: {value: text}
          candidates: {value: text}

      name-rev:
        operands: [text...]
        read_only: true
        flags: [name-only, tags, all, always, no-undefined]
        options:
          refs: {value: text}
          exclude: {value: text}

      cherry:
        operands: [text...]
        read_only: true
        options:
          verbose: {aliases: [v]}
          abbrev: {value: text, optional: true}

      show-ref:
        operands: [text...]
        read_only: true
        flags: [head, heads, branches, tags, verify, exists]
        options:
          quiet: {aliases: [q]}
          dereference: {aliases: [d]}
          hash: {aliases: [s], value: text, optional: true}
          abbrev: {value: text, optional: true}

      show-branch:
        operands: [text...]
        read_only: true
        flags: [current, list, merge-base, independent, topics, no-color]
        options:
          all: {aliases: [a]}
          remotes: {aliases: [r]}

      for-each-ref:
        operands: [text...]
        read_only: true
        options:
          count: {value: text}
          <<: &refs
            sort: {value: text}
            format: {value: text}
            color: {value: text, optional: true}
            no-color: {}
            # With one of these, git branch and git tag list, and their operands are patterns.
            contains: {value: text, effect: only_lists}
            no-contains: {value: text, effect: only_lists}
            merged: {value: text, effect: only_lists}
            no-merged: {value: text, effect: only_lists}
            points-at: {value: text, effect: only_lists}

      symbolic-ref:
        operands: [text] # a second one sets it
        read_only: true
        flags: [short]
        options:
          quiet: {aliases: [q]}
          delete: {aliases: [d], read_only: false}

      version: {read_only: true, flags: [build-options]}

      # Subcommands that read in some forms and write in others.

      branch: # an operand creates a branch, unless an option says to list
        read_only: true
        flags: [show-current, no-abbrev, no-column]
        options:
          <<: *refs
          list: {aliases: [l], effect: only_lists}
          all: {aliases: [a]}
          remotes: {aliases: [r]}
          verbose: {aliases: [v]}
          quiet: {aliases: [q]}
          ignore-case: {aliases: [i]}
          abbrev: {value: text, optional: true}
          column: {value: text, optional: true}
          delete: {aliases: [d], read_only: false}
          force: {aliases: [f], read_only: false}
          D: {implies: [delete, force], read_only: false}
          move: {aliases: [m], read_only: false}
          M: {implies: [move, force], read_only: false}
          copy: {aliases: [c], read_only: false}
          C: {implies: [copy, force], read_only: false}
          set-upstream-to: {aliases: [u], value: text, read_only: false}
          unset-upstream: {read_only: false}
          track: {aliases: [t], value: text, optional: true, read_only: false}
          edit-description: {read_only: false}

      tag: # as git branch
        read_only: true
        flags: [no-column]
        options:
          <<: *refs
          list: {aliases: [l], effect: only_lists}
          "n": {value: text, optional: true, effect: only_lists}
          ignore-case: {aliases: [i]}
          column: {value: text, optional: true}
          delete: {aliases: [d], read_only: false}
          force: {aliases: [f], read_only: false}
          annotate: {aliases: [a], read_only: false}
          message: {aliases: [m], value: text, read_only: false}
          file: {aliases: [F], value: read, read_only: false}
          edit: {aliases: [e], read_only: false}
          local-user: {aliases: [u], value: text, read_only: false}
          sign: {aliases: [s], read_only: false}
          verify: {aliases: [v], read_only: false} # it runs gpg

      config:
        read_only: true
        options:
          # The key is given as their value, and not as an operand, because git looks for no option after an operand:
          # `git config core.pager --get` sets the pager.
          get: {value: text}
          get-all: {value: text}
          get-regexp: {value: text, read_only: false} # whole lists of settings may hold credentials
          list: {aliases: [l], read_only: false}
          unset: {read_only: false}
          unset-all: {read_only: false}
          add: {read_only: false}
          replace-all: {read_only: false}
          remove-section: {read_only: false}
          rename-section: {read_only: false}
          edit: {aliases: [e], read_only: false}
          <<: &config
            <<: {global, system, local, worktree, show-origin, show-scope, name-only, bool, int}
            "null": {aliases: [z]}
            type: {value: text}
            default: {value: text}
            file: {aliases: [f], value: text, read_only: false}
        commands:
          get: {operands: [text], read_only: true, flags: [all], options: *config}
          list: {options: *config}

      remote:
        read_only: true
        options:
          verbose: {aliases: [v]}
        commands:
          get-url: {operands: [text], read_only: true, flags: [push, all]}
          remove: {aliases: [rm]}
          add: {operands: [text, remote]}
          set-url: {operands: [text, remote]}

      stash:
        options: # after one of these, "list" and "show" are paths to stash
          pathspec-from-file: {value: text, read_only: false}
          pathspec-file-nul: {read_only: false}
          message: {aliases: [m], value: text, read_only: false}
          include-untracked: {aliases: [u], read_only: false}
          all: {aliases: [a], read_only: false}
          keep-index: {aliases: [k], read_only: false}
          staged: {aliases: [S], read_only: false}
          patch: {aliases: [p], read_only: false}
          quiet: {aliases: [q], read_only: false}
          index: {read_only: false}
        commands:
          list:
            read_only: true
            traits: [number_options]
            flags: [oneline]
            options:
              <<: *changes
              max-count: {aliases: ["n"], value: text}
              pretty: {value: text, optional: true}
              format: {value: text, optional: true}
              date: {value: text}
          show:
            operands: [text]
            read_only: true
            flags: [only-untracked]
            options:
              <<: *changes
              patch: {aliases: [p]}
              include-untracked: {aliases: [u]}

      worktree:
        flags: [detach, checkout, lock]
        options:
          force: {aliases: [f]}
          b: {value: text}
          B: {value: text}
          dry-run: {aliases: ["n"], effect: dry_run}
          reason: {value: text}
          quiet: {aliases: [q]}
          verbose: {aliases: [v]}
        commands:
          list:
            read_only: true
            flags: [porcelain, z]
            options:
              verbose: {aliases: [v]}

      # Subcommands that write, or reach another repository.

      add:
        aliases: [stage]
        operands: [read...]
        flags: [pathspec-file-nul, renormalize, refresh, ignore-errors, ignore-removal, sparse]
        options:
          pathspec-from-file: {value: text}
          all: {aliases: [A]}
          force: {aliases: [f]}
          dry-run: {aliases: ["n"], effect: dry_run}
          update: {aliases: [u]}
          patch: {aliases: [p]}
          chmod: {value: text}
          verbose: {aliases: [v]}
          intent-to-add: {aliases: ["N"]}
          interactive: {aliases: [i]}
          edit: {aliases: [e]}
      am:
        flags: [abort, continue, quit, skip]
        options:
          strategy: {aliases: [s], value: text}
          strategy-option: {aliases: [X], value: text}
          gpg-sign: {aliases: [S], value: text, optional: true}
          3way: {aliases: ["3"]}
          quiet: {aliases: [q]}
          keep: {aliases: [k]}
      apply:
        operands: [read...]
        behavior: patch
        flags: [cached, index, reject, summary, recount, ignore-whitespace, unidiff-zero, allow-empty]
        options:
          check: {aliases: [stat, numstat], effect: dry_run, asked_as: [dry-run]}
          directory: {value: text}
          exclude: {value: text}
          include: {value: text}
          p: {value: text}
          3way: {aliases: ["3"]}
          reverse: {aliases: [R]}
          verbose: {aliases: [v]}
          quiet: {aliases: [q]}
          whitespace: {value: text}
          build-fake-ancestor: {value: write}
      archive:
        options:
          output: {aliases: [o], value: write}
          format: {value: text}
          prefix: {value: text}
          add-file: {value: read}
          remote: {value: remote}
          exec: {value: shell}
          list: {aliases: [l]}
          verbose: {aliases: [v]}
      bisect:
        commands:
          run: {operands: [command]}
      bugreport:
        options:
          output-directory: {aliases: [o], value: write}
      bundle:
        commands:
          create:
            operands: [write, text...]
            flags: [all, progress, all-progress, all-progress-implied]
            options:
              quiet: {aliases: [q]}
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
        flags: [abort, continue, quit, skip, x, ff, allow-empty, keep-redundant-commits]
        options:
          strategy: {aliases: [s], value: text}
          strategy-option: {aliases: [X], value: text}
          gpg-sign: {aliases: [S], value: text, optional: true}
          mainline: {aliases: [m], value: text}
          no-commit: {aliases: ["n"]}
          edit: {aliases: [e]}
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
        flags: [bare, mirror, single-branch, sparse, progress, shallow-submodules]
        options:
          branch: {aliases: [b], value: text}
          depth: {value: text}
          origin: {aliases: [o], value: text}
          config: {aliases: [c], value: text}
          reference: {value: text}
          filter: {value: text}
          jobs: {aliases: [j], value: text}
          upload-pack: {aliases: [u], value: shell}
          quiet: {aliases: [q]}
          verbose: {aliases: [v]}
          no-checkout: {aliases: ["n"]}
          local: {aliases: [l]}
          shared: {aliases: [s]}
          recurse-submodules: {value: text, optional: true}
          separate-git-dir: {value: write}
      commit:
        flags: [pathspec-file-nul, amend, verify, allow-empty, allow-empty-message, reset-author, short, porcelain, status]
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
          quiet: {aliases: [q]}
          verbose: {aliases: [v]}
          edit: {aliases: [e]}
          patch: {aliases: [p]}
          only: {aliases: [o]}
          include: {aliases: [i]}
      daemon:
        options:
          access-hook: {value: shell}
          pid-file: {value: write}
      diagnose:
        options:
          output-directory: {aliases: [o], value: write}
      difftool:
        flags: [cached, staged]
        options:
          extcmd: {aliases: [x], value: shell}
          tool: {aliases: [t], value: text}
          dir-diff: {aliases: [d]}
          no-prompt: {aliases: ["y"]}
          output: {value: write}
      fast-export:
        options:
          export-marks: {value: write}
          output: {value: write}
      fetch:
        operands: [remote]
        flags: [all, unshallow, progress, atomic, refetch]
        options:
          force: {aliases: [f]}
          prune: {aliases: [p]}
          tags: {aliases: [t]}
          depth: {value: text}
          jobs: {aliases: [j], value: text}
          dry-run: {effect: dry_run}
          upload-pack: {value: shell}
          quiet: {aliases: [q]}
          verbose: {aliases: [v]}
          append: {aliases: [a]}
          prune-tags: {aliases: [P]}
          recurse-submodules: {value: text, optional: true}
      fetch-pack:
        operands: [remote]
        options:
          upload-pack: {aliases: [exec], value: shell}
      filter-branch:
        flags: [prune-empty]
        options:
          force: {aliases: [f]}
          tree-filter: {value: shell}
          index-filter: {value: shell}
          env-filter: {value: shell}
          msg-filter: {value: shell}
          parent-filter: {value: shell}
          commit-filter: {value: shell}
          tag-name-filter: {value: shell}
          setup: {value: shell}
          subdirectory-filter: {value: text}
      filter-repo:
        options:
          force: {aliases: [f]}
          dry-run: {aliases: [analyze], effect: dry_run}
          path: {value: text}
      format-patch:
        flags: [stdout, cover-letter]
        options:
          output-directory: {aliases: [o], value: write}
          output: {value: write}
          signature-file: {value: read}
      gc:
        flags: [aggressive, auto, force]
        options:
          prune: {value: text, optional: true}
          quiet: {aliases: [q]}
      instaweb:
        options:
          httpd: {aliases: [d], value: shell}
      ls-remote:
        operands: [remote]
        flags: [heads, refs, symref, exit-code, get-url]
        options:
          tags: {aliases: [t]}
          quiet: {aliases: [q]}
          sort: {value: text}
          upload-pack: {aliases: [exec], value: shell}
      merge:
        flags: [abort, continue, quit, skip, no-verify, squash, ff, ff-only, commit, stat, autostash, allow-unrelated-histories,
          signoff]
        options:
          strategy: {aliases: [s], value: text}
          strategy-option: {aliases: [X], value: text}
          gpg-sign: {aliases: [S], value: text, optional: true}
          message: {aliases: [m], value: text}
          file: {aliases: [F], value: read}
          edit: {aliases: [e]}
          quiet: {aliases: [q]}
          verbose: {aliases: [v]}
      mv:
        behavior: move
        flags: [k]
        options:
          force: {aliases: [f]}
          dry-run: {aliases: ["n"], effect: dry_run}
          verbose: {aliases: [v]}
      prune:
        options:
          dry-run: {aliases: ["n"], effect: dry_run}
          expire: {value: text}
      pull:
        operands: [remote]
        flags: [abort, continue, quit, skip, ff, ff-only, commit, stat, squash, autostash, all, unshallow, edit,
          allow-unrelated-histories]
        options:
          strategy: {aliases: [s], value: text}
          strategy-option: {aliases: [X], value: text}
          gpg-sign: {aliases: [S], value: text, optional: true}
          force: {aliases: [f]}
          rebase: {aliases: [r], value: text, optional: true}
          depth: {value: text}
          dry-run: {effect: dry_run}
          quiet: {aliases: [q]}
          verbose: {aliases: [v]}
          prune: {aliases: [p]}
          tags: {aliases: [t]}
          upload-pack: {value: shell}
      push:
        operands: [remote]
        flags: [force-if-includes, mirror, prune, tags, follow-tags, no-verify, verify, atomic, porcelain, progress, thin]
        options:
          recurse-submodules: {value: text}
          signed: {value: text, optional: true}
          ipv4: {aliases: ["4"]}
          ipv6: {aliases: ["6"]}
          force: {aliases: [f]}
          force-with-lease: {value: text, optional: true}
          delete: {aliases: [d]}
          all: {aliases: [branches]}
          dry-run: {aliases: ["n"], effect: dry_run}
          set-upstream: {aliases: [u]}
          push-option: {aliases: [o], value: text}
          repo: {value: remote}
          receive-pack: {aliases: [exec], value: shell}
          quiet: {aliases: [q]}
          verbose: {aliases: [v]}
      range-diff:
        options:
          output: {value: write}
      read-tree:
        flags: [reset, u, m]
        options:
          dry-run: {aliases: ["n"], effect: dry_run}
          index-output: {value: write}
      rebase:
        flags: [abort, continue, quit, skip, root, no-verify, autosquash, autostash, update-refs, keep-base, fork-point, edit-todo,
          show-current-patch, committer-date-is-author-date, signoff]
        options:
          strategy: {aliases: [s], value: text}
          strategy-option: {aliases: [X], value: text}
          gpg-sign: {aliases: [S], value: text, optional: true}
          interactive: {aliases: [i]}
          exec: {aliases: [x], value: shell}
          onto: {value: text}
          force-rebase: {aliases: [f]}
          quiet: {aliases: [q]}
          verbose: {aliases: [v]}
          merge: {aliases: [m]}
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
      revert:
        flags: [abort, continue, quit, skip]
        options:
          strategy: {aliases: [s], value: text}
          strategy-option: {aliases: [X], value: text}
          gpg-sign: {aliases: [S], value: text, optional: true}
          mainline: {aliases: [m], value: text}
          no-commit: {aliases: ["n"]}
          edit: {aliases: [e]}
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
      send-email:
        options:
          to-cmd: {value: shell}
          cc-cmd: {value: shell}
          header-cmd: {value: shell}
          sendmail-cmd: {value: shell}
      send-pack:
        operands: [remote]
        options:
          receive-pack: {aliases: [exec], value: shell}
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
      update-ref:
        flags: [stdin]
        options:
          delete: {aliases: [d]}
          m: {value: text}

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
