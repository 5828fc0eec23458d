# Formatters, linters and test runners. Only those that load no code from the project are read-only.
programs:
  gofmt:
    operands: [read...]
    read_only: true
    traits: [single_dash, always_recursive]
    flags: [l, d, e, s]
    options:
      w: {effect: in_place, read_only: false}
      cpuprofile: {value: write}
      r: {value: text}

  goimports:
    operands: [read...]
    traits: [single_dash, always_recursive]
    flags: [l, d, e, v, format-only]
    options:
      w: {effect: in_place}
      local: {value: text}
      srcdir: {value: text}

  gofumpt:
    operands: [read...]
    traits: [single_dash, always_recursive]
    flags: [l, d, e, extra]
    options:
      w: {effect: in_place}
      lang: {value: text}
      modpath: {value: text}

  golangci-lint:
    options:
      color: {value: text}
      verbose: {aliases: [v]}
    commands:
      # The path of an output is text, since it is most often the word stdout.
      run:
        operands: [read...]
        default_operand: "."
        traits: [always_recursive]
        flags: [fast-only, tests, allow-parallel-runners, allow-serial-runners, show-stats, uniq-by-line, whole-files]
        options:
          cpu-profile-path: {value: write}
          fix: {effect: in_place}
          mem-profile-path: {value: write}
          new-from-patch: {value: read}
          trace-path: {value: write}

          build-tags: {value: text}
          concurrency: {aliases: [j], value: text}
          config: {aliases: [c], value: text}
          default: {value: text}
          disable: {aliases: [D], value: text}
          enable: {aliases: [E], value: text}
          enable-only: {value: text}
          issues-exit-code: {value: text}
          max-issues-per-linter: {value: text}
          max-same-issues: {value: text}
          modules-download-mode: {value: text}
          new-from-merge-base: {value: text}
          new-from-rev: {value: text}
          output.json.path: {value: text}
          output.text.path: {value: text}
          path-mode: {value: text}
          path-prefix: {value: text}
          timeout: {value: text}

          new: {aliases: ["n"]}
      fmt:
        operands: [write...]
        default_operand: "."
        traits: [always_recursive]
        flags: [no-config]
        options:
          diff: {aliases: [d], effect: writes_nothing}
          diff-colored: {effect: writes_nothing}
          stdin: {effect: writes_nothing}
          config: {aliases: [c], value: text}
          enable: {aliases: [E], value: text}

  staticcheck:
    operands: [text...]
    traits: [single_dash]
    flags: [tests, list-checks, show-ignored]
    options:
      checks: {value: text}
      explain: {value: text}
      f: {value: text}
      fail: {value: text}
      go: {value: text}
      tags: {value: text}

  prettier:
    operands: [read...]
    traits: [always_recursive]
    flags: [bracket-same-line, no-bracket-spacing, jsx-single-quote, no-semi, single-attribute-per-line, single-quote, use-tabs,
      vue-indent-script-and-style, no-editorconfig, with-node-modules, cache, check-ignore-pragma, no-color,
      no-error-on-unmatched-pattern, insert-pragma, require-pragma, support-info]
    options:
      cache-location: {value: write}
      write: {aliases: [w], effect: in_place}

      arrow-parens: {value: text}
      cache-strategy: {value: text}
      config: {value: text}
      config-precedence: {value: text}
      cursor-offset: {value: text}
      embedded-language-formatting: {value: text}
      end-of-line: {value: text}
      file-info: {value: text}
      find-config-path: {value: text}
      html-whitespace-sensitivity: {value: text}
      ignore-path: {value: text}
      log-level: {value: text}
      object-wrap: {value: text}
      parser: {value: text}
      plugin: {value: text}
      print-width: {value: text}
      prose-wrap: {value: text}
      quote-props: {value: text}
      range-end: {value: text}
      range-start: {value: text}
      stdin-filepath: {value: text}
      tab-width: {value: text}
      trailing-comma: {value: text}

      check: {aliases: [c]}
      ignore-unknown: {aliases: [u]}
      list-different: {aliases: [l]}

  eslint:
    operands: [read...]
    default_operand: "."
    traits: [always_recursive]
    flags: [color, no-config-lookup, inspect-config, fix-dry-run, no-ignore, stdin, quiet, no-inline-config,
      report-unused-disable-directives, cache, suppress-all, prune-suppressions, pass-on-unpruned-suppressions, init, env-info,
      no-error-on-unmatched-pattern, exit-on-fatal-error, no-warn-ignored, pass-on-no-patterns, debug, stats, mcp]
    options:
      cache-location: {value: write}
      fix: {effect: in_place}
      output-file: {aliases: [o], value: write}

      cache-file: {value: text}
      cache-strategy: {value: text}
      concurrency: {value: text}
      config: {aliases: [c], value: text}
      ext: {value: text}
      fix-type: {value: text}
      flag: {value: text}
      format: {aliases: [f], value: text}
      global: {value: text}
      ignore-pattern: {value: text}
      max-warnings: {value: text}
      parser: {value: text}
      parser-options: {value: text}
      plugin: {value: text}
      print-config: {value: text}
      report-unused-disable-directives-severity: {value: text}
      report-unused-inline-configs: {value: text}
      rule: {value: text}
      stdin-filename: {value: text}
      suppress-rule: {value: text}
      suppressions-location: {value: text}

  biome:
    commands:
      check: &biome
        operands: [read...]
        default_operand: "."
        traits: [always_recursive]
        flags: [unsafe, staged, changed, verbose, error-on-warnings, no-errors-on-unmatched]
        options:
          write: {aliases: [fix, apply, apply-unsafe], effect: in_place}
          reporter-file: {value: write}
          since: {value: text}
          only: {value: text}
          skip: {value: text}
          reporter: {value: text}
          config-path: {value: text}
          max-diagnostics: {value: text}
          diagnostic-level: {value: text}
          colors: {value: text}
          stdin-file-path: {value: text}
      lint: *biome
      format: *biome
      ci:
        operands: [read...]
        default_operand: "."
        traits: [always_recursive]
        flags: [changed]
        options:
          since: {value: text}
          reporter: {value: text}
          config-path: {value: text}

  oxlint:
    operands: [read...]
    default_operand: "."
    traits: [always_recursive]
    flags: [quiet, deny-warnings]
    options:
      fix: {effect: in_place}
      config: {aliases: [c], value: text}
      format: {aliases: [f], value: text}
      deny: {aliases: [D], value: text}
      allow: {aliases: [A], value: text}
      warn: {aliases: [W], value: text}

  stylelint:
    operands: [read...]
    traits: [always_recursive]
    options:
      fix: {value: text, optional: true, effect: in_place}
      output-file: {aliases: [o], value: write}
      config: {aliases: [c], value: text}
      formatter: {aliases: [f], value: text}
      quiet: {aliases: [q]}

  markdownlint:
    operands: [read...]
    traits: [always_recursive]
    options:
      fix: {aliases: [f], effect: in_place}
      output: {aliases: [o], value: write}
      config: {aliases: [c], value: text}
      configPointer: {value: text}
      ignore: {aliases: [i], value: text}
      ignore-path: {aliases: [p], value: text}
      rules: {aliases: [r], value: text}
      enable: {value: text}
      disable: {value: text}
      dot: {aliases: [d]}
      json: {aliases: [j]}
      quiet: {aliases: [q]}
      stdin: {aliases: [s]}

  markdownlint-cli2:
    operands: [read...]
    flags: [no-globs]
    options:
      fix: {effect: in_place}
      config: {value: text}

  tsc:
    operands: [read...]
    traits: [single_dash]
    flags: [noEmit, skipLibCheck, strict, incremental, pretty, esModuleInterop, allowJs, allowImportingTsExtensions, listFiles,
      showConfig]
    options:
      outDir: {value: write}
      outFile: {value: write}
      declarationDir: {value: write}
      tsBuildInfoFile: {value: write}
      project: {aliases: [p], value: text}
      rootDir: {value: text}
      target: {aliases: [t], value: text}
      module: {aliases: [m], value: text}
      moduleResolution: {value: text}
      lib: {value: text}
      jsx: {value: text}
      types: {value: text}
      build: {aliases: [b]}
      watch: {aliases: [w]}
      declaration: {aliases: [d]}

  ruff:
    flags: [isolated]
    options:
      config: {value: text}
      verbose: {aliases: [v]}
      quiet: {aliases: [q]}
      silent: {aliases: [s]}
    commands:
      check:
        operands: [read...]
        default_operand: "."
        traits: [always_recursive]
        flags: [unsafe-fixes, show-fixes, diff, ignore-noqa, preview, statistics, show-files, show-settings, respect-gitignore,
          force-exclude, exit-non-zero-on-fix]
        options:
          add-noqa: {value: text, optional: true, effect: in_place}
          fix: {effect: in_place}
          fix-only: {effect: in_place}
          output-file: {aliases: [o], value: write}

          cache-dir: {value: text}
          color: {value: text}
          exclude: {value: text}
          extend-exclude: {value: text}
          extend-fixable: {value: text}
          extend-per-file-ignores: {value: text}
          extend-select: {value: text}
          extension: {value: text}
          fixable: {value: text}
          ignore: {value: text}
          output-format: {value: text}
          per-file-ignores: {value: text}
          select: {value: text}
          stdin-filename: {value: text}
          target-version: {value: text}
          unfixable: {value: text}

          exit-zero: {aliases: [e]}
          no-cache: {aliases: ["n"]}
          watch: {aliases: [w]}
      format:
        operands: [write...]
        default_operand: "."
        traits: [always_recursive]
        flags: [preview, exit-non-zero-on-format, respect-gitignore, force-exclude]
        options:
          check: {effect: writes_nothing}
          diff: {effect: writes_nothing}
          extension: {value: text}
          target-version: {value: text}
          output-format: {value: text}
          cache-dir: {value: text}
          stdin-filename: {value: text}
          exclude: {value: text}
          extend-exclude: {value: text}
          line-length: {value: text}
          range: {value: text}
          color: {value: text}
          no-cache: {aliases: ["n"]}

  black:
    operands: [write...]
    traits: [always_recursive]
    flags: [pyi, ipynb, preview, color, fast]
    options:
      check: {effect: writes_nothing}
      diff: {effect: writes_nothing}
      code: {aliases: [c], value: text}
      line-length: {aliases: [l], value: text}
      target-version: {aliases: [t], value: text}
      python-cell-magics: {value: text}
      required-version: {value: text}
      include: {value: text}
      exclude: {value: text}
      extend-exclude: {value: text}
      force-exclude: {value: text}
      stdin-filename: {value: text}
      workers: {aliases: [W], value: text}
      config: {value: text}
      skip-source-first-line: {aliases: [x]}
      skip-string-normalization: {aliases: [S]}
      skip-magic-trailing-comma: {aliases: [C]}
      quiet: {aliases: [q]}
      verbose: {aliases: [v]}

  isort:
    operands: [write...]
    traits: [always_recursive]
    flags: [atomic]
    options:
      check-only: {aliases: [check, c], effect: writes_nothing}
      diff: {effect: writes_nothing}
      stdout: {aliases: [d], effect: writes_nothing}
      profile: {value: text}
      settings-path: {value: text}
      skip: {aliases: [s], value: text}
      skip-glob: {value: text}
      line-length: {aliases: [l], value: text}
      quiet: {aliases: [q]}
      verbose: {aliases: [v]}

  autopep8:
    operands: [read...]
    options:
      in-place: {aliases: [i], effect: in_place}
      recursive: {aliases: [r], effect: recursive}
      max-line-length: {value: text}
      select: {value: text}
      ignore: {value: text}
      diff: {aliases: [d]}
      aggressive: {aliases: [a]}

  yapf:
    operands: [read...]
    options:
      in-place: {aliases: [i], effect: in_place}
      recursive: {aliases: [r], effect: recursive}
      style: {value: text}
      diff: {aliases: [d]}

  # It empties the directory of --basetemp.
  pytest:
    aliases: [py.test]
    operands: [text...]
    flags: [s, no-header, disable-warnings, pdb]
    options:
      basetemp: {value: delete}
      junit-xml: {aliases: [junitxml], value: write}
      log-file: {value: write}

      c: {value: text}
      capture: {value: text}
      color: {value: text}
      deselect: {value: text}
      durations: {value: text}
      ignore: {value: text}
      k: {value: text}
      m: {value: text}
      maxfail: {value: text}
      override-ini: {aliases: [o], value: text}
      p: {value: text}
      pythonwarnings: {aliases: [W], value: text}
      r: {value: text}
      rootdir: {value: text}
      tb: {value: text}

      collect-only: {aliases: [co]}
      exitfirst: {aliases: [x]}
      failed-first: {aliases: [ff]}
      last-failed: {aliases: [lf]}
      quiet: {aliases: [q]}
      showlocals: {aliases: [l]}
      verbose: {aliases: [v]}

  py_compile:
    operands: [read...]
    options:
      quiet: {aliases: [q]}

  rustfmt:
    operands: [write...]
    flags: [backup]
    options:
      check: {effect: writes_nothing}
      config-path: {value: text}
      emit: {value: text}
      edition: {value: text}
      style-edition: {value: text}
      color: {value: text}
      print-config: {value: text}
      config: {value: text}
      files-with-diff: {aliases: [l]}
      verbose: {aliases: [v]}
      quiet: {aliases: [q]}

  clang-format:
    operands: [read...]
    traits: [single_dash]
    flags: [Werror, verbose]
    options:
      i: {effect: in_place}
      dry-run: {aliases: ["n"], effect: writes_nothing}
      style: {value: text}
      fallback-style: {value: text}
      assume-filename: {value: text}
      lines: {value: text}

  shfmt:
    operands: [read...]
    read_only: true
    traits: [single_dash, always_recursive]
    flags: [to-json, from-json]
    options:
      write: {aliases: [w], effect: in_place, read_only: false}
      ln: {aliases: [language-dialect], value: text}
      filename: {value: text}
      indent: {aliases: [i], value: text}
      list: {aliases: [l]}
      diff: {aliases: [d]}
      simplify: {aliases: [s]}
      mn: {aliases: [minify]}
      posix: {aliases: [p]}
      bn: {aliases: [binary-next-line]}
      ci: {aliases: [case-indent]}
      sr: {aliases: [space-redirects]}
      kp: {aliases: [keep-padding]}
      fn: {aliases: [func-next-line]}

  # -x and -a reach files that the command does not name.
  shellcheck:
    operands: [read...]
    read_only: true
    flags: [norc]
    options:
      external-sources: {aliases: [x], read_only: false}
      check-sourced: {aliases: [a], read_only: false}
      color: {aliases: [C], value: text, optional: true}
      include: {aliases: [i], value: text}
      exclude: {aliases: [e], value: text}
      format: {aliases: [f], value: text}
      enable: {aliases: [o], value: text}
      source-path: {aliases: [P], value: text}
      shell: {aliases: [s], value: text}
      severity: {aliases: [S], value: text}
      wiki-link-count: {aliases: [W], value: text}

  rubocop:
    operands: [read...]
    default_operand: "."
    traits: [always_recursive]
    options:
      autocorrect: {aliases: [auto-correct, a], effect: in_place}
      autocorrect-all: {aliases: [A], effect: in_place}
      fix-layout: {aliases: [x], effect: in_place}
      out: {aliases: [o], value: write}
      config: {aliases: [c], value: text}
      format: {aliases: [f], value: text}
      only: {value: text}
      except: {value: text}

  stylua:
    operands: [write...]
    traits: [always_recursive]
    options:
      check: {aliases: [c], effect: writes_nothing}
      config-path: {aliases: [f], value: text}
      glob: {aliases: [g], value: text}

  luac:
    operands: [read...]
    flags: [p, l, s, v]
    options:
      o: {value: write}
