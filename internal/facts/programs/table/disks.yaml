# Programs that format or wipe a device.
programs:
  mkfs:
    aliases: ["mkfs.*", mke2fs, mkswap, mkntfs, mkdosfs, newfs, newfs_apfs, newfs_hfs, newfs_msdos]
    operands: [write...]
    options:
      type: {aliases: [t], value: text}
      label: {aliases: [L], value: text}
      b: {value: text}
      m: {value: text}
      O: {value: text}
      E: {value: text}
      U: {value: text}

  wipefs:
    options:
      no-act: {aliases: ["n"], effect: dry_run, asked_as: [dry-run]}
      offset: {aliases: [o], value: text}
      types: {aliases: [t], value: text}
      output: {aliases: [O], value: text}
      lock: {value: text, optional: true}
      all: {aliases: [a]}
      force: {aliases: [f]}
      backup: {aliases: [b]}
      noheadings: {aliases: [i]}
      json: {aliases: [J]}
      parsable: {aliases: [p]}
      quiet: {aliases: [q]}

  blkdiscard:
    operands: [write...]
    options:
      offset: {aliases: [o], value: text}
      length: {aliases: [l], value: text}
      step: {aliases: [p], value: text}
      force: {aliases: [f]}
      secure: {aliases: [s]}
      zeroout: {aliases: [z]}
      verbose: {aliases: [v]}

  fdisk:
    aliases: [sfdisk, gdisk, cfdisk]
    operands: [write]
    options:
      list: {aliases: [l, dump, d], effect: dry_run, asked_as: [dry-run]}

  sgdisk:
    operands: [write...]
    options:
      print: {aliases: [p, pretend, P], effect: dry_run, asked_as: [dry-run]}

  parted:
    options:
      list: {aliases: [l], effect: dry_run, asked_as: [dry-run]}
      align: {aliases: [a], value: text}
      script: {aliases: [s]}

  lvremove:
    aliases: [vgremove, pvremove, lvreduce]
    options:
      test: {aliases: [t], effect: dry_run, asked_as: [dry-run]}
      force: {aliases: [f]}

  zfs:
    aliases: [zpool]
    commands:
      destroy:
        options:
          "n": {effect: dry_run, asked_as: [dry-run]}
          recursive: {aliases: [r, R], effect: recursive}
          force: {aliases: [f]}
