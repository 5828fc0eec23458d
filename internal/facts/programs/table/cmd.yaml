# Windows' cmd, and what names mean inside it. The trait runs_in_shell marks its own commands.
programs:
  # To Git Bash, start is a script that hands its arguments to cmd's command of that name.
  cmd: {aliases: [start], behavior: cmd, traits: [slash_options]}

  "cmd:del":
    aliases: ["cmd:erase"]
    behavior: delete_files
    traits: &builtin [slash_options, runs_in_shell]
    flags: [p, f, s, q]
    options:
      a: {value: text, optional: true}

  "cmd:rd":
    aliases: ["cmd:rmdir"]
    traits: *builtin
    operands: [delete...]
    flags: [q]
    options:
      s: {effect: recursive, asked_as: [recursive]}

  "cmd:md": {aliases: ["cmd:mkdir"], traits: *builtin, operands: [write...]}
  "cmd:copy": {behavior: copy_files, traits: *builtin, flags: [a, b, d, v, "n", "y", z, l]}
  "cmd:move": {behavior: move_files, traits: *builtin, flags: ["y"]}
  "cmd:ren": {aliases: ["cmd:rename"], behavior: rename, traits: *builtin}
  "cmd:mklink": {behavior: make_link, traits: *builtin, operands: [write, path], flags: [d, h, j]}
  "cmd:type": {behavior: cat, traits: *builtin, operands: [read...]}

  "cmd:dir":
    traits: *builtin
    operands: [path...]
    default_operand: .
    flags: [b, c, d, l, "n", p, q, r, s, w, x]
    options:
      a: {value: text, optional: true}
      o: {value: text, optional: true}
      t: {value: text, optional: true}

  # These change cmd itself, or run another command.
  "cmd:cd": {aliases: ["cmd:chdir"], traits: *builtin, operands: [text...], flags: [d]}
  "cmd:set": {traits: *builtin, operands: [text...], flags: [a, p]}
  "cmd:pushd": &text {traits: *builtin, operands: [text...]}
  "cmd:popd": *text
  "cmd:setlocal": *text
  "cmd:endlocal": *text
  "cmd:shift": *text
  "cmd:goto": *text
  "cmd:call": *text
  "cmd:start": *text

  "cmd:echo": {traits: [runs_in_shell], operands: [text...]}
  "cmd:exit":
    <<: *text
    aliases: ["cmd:cls", "cmd:color", "cmd:pause", "cmd:prompt", "cmd:title", "cmd:ver", "cmd:vol", "cmd:date", "cmd:time", "cmd:assoc", "cmd:ftype"]

  # Windows has another program of this name than Unix has.
  "cmd:find": {traits: [slash_options], operands: [text, read...], flags: [v, c, "n", i]}
