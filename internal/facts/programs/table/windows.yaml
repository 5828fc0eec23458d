# Windows' own programs. Their options are listed in lower case, and read in any.
programs:
  robocopy:
    behavior: robocopy
    traits: &windows [slash_options, single_dash]
    flags: [purge, z, b, zb, j, sec, copyall, nocopy, secfix, timfix, create, fat, a, m, xc, xn, xo, xx, xl, xj, xjd, xjf, is, it, fft, dst, sl, sj,
      x, v, ts, fp, bytes, ns, nc, nfl, ndl, np, eta, tee, njh, njs, unicode, compress]
    options:
      s: {effect: recursive}
      e: {effect: recursive}
      mir: {implies: [e, purge]}
      mov: {effect: deletes_input}
      move: {effect: deletes_input}
      l: {effect: dry_run, asked_as: [dry-run]}
      xd: {value: text, many: true}
      xf: {value: text, many: true}
      log: {aliases: [log+, unilog, unilog+], value: write, optional: true}
      job: {value: read, optional: true}
      mt: {value: text, optional: true}
      r: {value: text, optional: true}
      w: {value: text, optional: true}

  xcopy:
    behavior: copy_files
    traits: *windows
    flags: [a, m, p, v, w, c, i, q, f, g, h, r, t, u, k, "n", o, x, "y", z, b, j]
    options:
      s: {effect: recursive}
      e: {effect: recursive}
      l: {effect: dry_run, asked_as: [dry-run]}
      d: {value: text, optional: true}
      exclude: {value: read, optional: true}

  findstr:
    traits: *windows
    operands: [pattern, read...]
    flags: [b, e, l, r, i, x, v, "n", m, o, p]
    options:
      s: {effect: recursive}
      c: {value: pattern, optional: true}
      g: {value: pattern_file, optional: true}
      f: {value: read, optional: true}

  forfiles:
    behavior: forfiles
    traits: *windows
    flags: [s]
    options:
      p: {value: path}
      m: {value: text}
      c: {value: text}
      d: {value: text}

  # Without an option that changes something, it only prints the permissions.
  icacls:
    aliases: [cacls]
    traits: [slash_options, writes_if_told]
    operands: [write, text...]
    flags: [c, l, q, e, verify]
    options:
      t: {effect: recursive}
      save: {value: write}
      grant: {aliases: [g, p], value: text, optional: true, effect: in_place}
      deny: {aliases: [d], value: text, optional: true, effect: in_place}
      remove: {aliases: [r], value: text, optional: true, effect: in_place}
      inheritance: {aliases: [inheritancelevel], value: text, optional: true, effect: in_place}
      reset: {effect: in_place}
      restore: {value: read, effect: in_place}
      setowner: {value: text, effect: in_place}
      setintegritylevel: {value: text, effect: in_place}

  takeown:
    traits: *windows
    flags: [a, skipsl]
    options:
      f: {value: write}
      r: {effect: recursive}
      d: {value: text}
      s: {value: host}
      u: {value: text}

  attrib:
    behavior: attrib
    traits: [slash_options]
    flags: [d, l]
    options:
      s: {effect: recursive}

  cipher:
    traits: [slash_options, writes_if_told]
    operands: [write...]
    flags: [c, h, b]
    options:
      e: {effect: in_place}
      d: {effect: in_place}
      s: {value: write, optional: true, effect: recursive}
      w: {value: text, optional: true}

  sdelete:
    aliases: [sdelete64]
    traits: *windows
    operands: [delete...]
    flags: [q, r, c, z, nobanner, accepteula]
    options:
      s: {effect: recursive}
      p: {value: text}

  format: {traits: [slash_options], operands: [volume, text...], flags: [q, x, c, "y"]}

  diskpart:
    behavior: unreadable
    traits: *windows
    options:
      s: {value: read}

  vssadmin:
    traits: *windows
    commands: {list: {}, create: {}, delete: {}, resize: {}}

  wbadmin:
    traits: *windows
    commands: {get: {}, start: {}, delete: {}, disable: {}}

  bcdedit: {traits: *windows, flags: [enum, v, set, delete, deletevalue, default, import]}

  reg:
    traits: *windows
    flags: [f, s, ve, va, "y"]
    options:
      v: {value: text}
      t: {value: text}
      d: {value: text}
    commands:
      query: {operands: [text]}
      add: {operands: [text]}
      delete: {operands: [text]}
      copy: {operands: [text, text]}
      export: {operands: [text, write]}
      save: {operands: [text, write]}
      import: {operands: [read]}
      load: {operands: [text, read]}
      restore: {operands: [text, read]}

  schtasks:
    traits: *windows
    flags: [create, change, delete, query, run, end, f, v, enable, disable]
    options:
      tr: {value: cmd_line}
      xml: {value: read}
      s: {value: host}
      tn: {value: text}
      sc: {value: text}
      st: {value: text}
      mo: {value: text}
      ru: {value: text}
      rl: {value: text}
      fo: {value: text}

  runas:
    traits: [slash_options]
    operands: [cmd_line]
    flags: [noprofile, profile, env, netonly, savecred, smartcard]

  sc:
    traits: [slash_options]
    commands: {query: {}, start: {}, stop: {}, create: {}, config: {}, delete: {}}

  net:
    traits: [slash_options]
    flags: [add, delete]
    commands: {user: {aliases: [users]}, localgroup: {}, share: {}, use: {}, start: {}, stop: {}}

  netsh: {traits: [slash_options], commands: {advfirewall: {}, firewall: {}, interface: {}, wlan: {}}}
  wmic: {traits: [slash_options], commands: {shadowcopy: {}, process: {commands: {call: {behavior: unreadable}}}}}
  wevtutil: {traits: *windows, commands: {clear-log: {aliases: [cl]}}}
  manage-bde: {traits: *windows, flags: [status, "off", protectors, disable, delete, get]}
  cmdkey: {traits: *windows, flags: [list, add, generic, delete]}

  taskkill:
    traits: *windows
    flags: [f, t]
    options:
      im: {value: text}
      pid: {value: text}
      fi: {value: text}
      s: {value: host}

  # Unix has one too, whose options have dashes.
  shutdown:
    traits: [slash_options]
    flags: [s, r, g, a, p, h, l, f]
    options:
      t: {value: text}
      c: {value: text}

  certutil:
    behavior: certutil
    traits: [slash_options, single_dash, foreign_output]
    flags: [f, v, split, urlcache, verifyctl, decode, decodehex, encode, encodehex, hashfile, addstore, delstore, exportpfx]

  msiexec: {behavior: msiexec, traits: *windows}

  bitsadmin:
    behavior: bitsadmin
    traits: [slash_options, foreign_output]
    flags: [transfer, addfile, download, upload, setnotifycmdline]
    options:
      priority: {value: text}

  # These run a script or a library, which may come from the network.
  mshta:
    aliases: [cscript, wscript, rundll32, regsvr32]
    behavior: unreadable
    traits: *windows
