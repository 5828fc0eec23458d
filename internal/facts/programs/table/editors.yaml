# Editors, which read and write the files that they are given.
programs:
  # -s is left out: it names a script, but after -e it takes no value.
  vi:
    aliases: [vim, nvim, ex, view, gvim, vimdiff]
    operands: [edit...]
    behavior: editor
    flags: [e, E, R, "n", "N", b, d, m, M, Z, clean, noplugin, not-a-term, headless]
    options:
      c: {value: code}
      cmd: {value: code}
      w: {value: write}
      W: {value: write}
      startuptime: {value: write}
      S: {value: text}
      u: {value: text}
      i: {value: text}
      T: {value: text}

  nano:
    operands: [edit...]
    options:
      view: {aliases: [v], effect: writes_nothing}
      backupdir: {aliases: [C], value: write}
      tabsize: {aliases: [T], value: text}
      syntax: {aliases: ["Y"], value: text}
      rcfile: {aliases: [f], value: text}
      backup: {aliases: [B]}
      constantshow: {aliases: [c]}
      linenumbers: {aliases: [l]}
      mouse: {aliases: [m]}
      nowrap: {aliases: [w]}
      softwrap: {aliases: [S]}
      unix: {aliases: [u]}

  emacs:
    operands: [edit...]
    traits: [single_dash]
    flags: [batch]
    options:
      load: {aliases: [l], value: read}
      script: {value: read}
      insert: {value: read}
      chdir: {value: directory}
      eval: {aliases: [execute], value: text}
      funcall: {aliases: [f], value: text}
      user: {aliases: [u], value: text}
      no-window-system: {aliases: [nw]}
      no-init-file: {aliases: [q]}
      quick: {aliases: [Q]}

  ed:
    operands: [edit...]
    flags: [s]
    options:
      p: {value: text}

  sudoedit:
    operands: [edit...]
    options:
      user: {aliases: [u], value: text}
      group: {aliases: [g], value: text}
      prompt: {aliases: [p], value: text}
