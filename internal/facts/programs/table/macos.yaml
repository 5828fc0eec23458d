# The programs of macOS. An entry also makes a name count in any case, as it does to the file system.
programs:
  # Its verbs are read in any case, and are often written in lower case.
  diskutil:
    traits: [single_dash]
    commands:
      eraseDisk: {aliases: [erasedisk]}
      eraseVolume: &eraseVolume {aliases: [erasevolume]}
      zeroDisk: {aliases: [zerodisk]}
      randomDisk: {aliases: [randomdisk]}
      secureErase: {aliases: [secureerase]}
      partitionDisk: {aliases: [partitiondisk]}
      apfs:
        aliases: [APFS, ap]
        commands:
          deleteVolume: {aliases: [deletevolume]}
          deleteContainer: {aliases: [deletecontainer]}
          eraseVolume: *eraseVolume

  tmutil: {aliases: [csrutil, fdesetup, tccutil, security], commands: {}}

  ditto:
    operands: [read..., write]
    traits: [always_recursive]
    flags: [c, k, x, z, v, V, keepParent, sequesterRsrc, rsrc, norsrc]
