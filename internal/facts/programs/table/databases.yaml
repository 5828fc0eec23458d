# Database clients.
programs:
  # A database may be named by a URL.
  psql:
    operands: [remote, text]
    traits: [abbreviations]
    flags: [csv]
    options:
      dbname: {aliases: [d], value: remote}
      file: {aliases: [f], value: read}
      host: {aliases: [h], value: host}
      log-file: {aliases: [L], value: write}
      output: {aliases: [o], value: write}

      command: {aliases: [c], value: text}
      field-separator: {aliases: [F], value: text}
      port: {aliases: [p], value: text}
      pset: {aliases: [P], value: text}
      record-separator: {aliases: [R], value: text}
      set: {aliases: [v, variable], value: text}
      table-attr: {aliases: [T], value: text}
      username: {aliases: [U], value: text}

      echo-all: {aliases: [a]}
      echo-errors: {aliases: [b]}
      echo-hidden: {aliases: [E]}
      echo-queries: {aliases: [e]}
      expanded: {aliases: [x]}
      field-separator-zero: {aliases: [z]}
      html: {aliases: [H]}
      list: {aliases: [l]}
      no-align: {aliases: [A]}
      no-password: {aliases: [w]}
      no-psqlrc: {aliases: [X]}
      no-readline: {aliases: ["n"]}
      password: {aliases: [W]}
      quiet: {aliases: [q]}
      record-separator-zero: {aliases: ["0"]}
      single-line: {aliases: [S]}
      single-step: {aliases: [s]}
      single-transaction: {aliases: ["1"]}
      tuples-only: {aliases: [t]}

  pg_dump:
    operands: [remote]
    traits: [abbreviations]
    flags: [no-sync, binary-upgrade, column-inserts, disable-dollar-quoting, disable-triggers, enable-row-security, if-exists,
      inserts, load-via-partition-root, no-comments, no-publications, no-security-labels, no-subscriptions,
      no-table-access-method, no-tablespaces, no-toast-compression, no-unlogged-table-data, on-conflict-do-nothing,
      quote-all-identifiers, serializable-deferrable, strict-names, use-set-session-authorization]
    options:
      dbname: {aliases: [d], value: remote}
      file: {aliases: [f], value: write}
      host: {aliases: [h], value: host}

      compress: {aliases: [Z], value: text}
      encoding: {aliases: [E], value: text}
      exclude-schema: {aliases: ["N"], value: text}
      exclude-table: {aliases: [T], value: text}
      exclude-table-data: {value: text}
      extension: {aliases: [e], value: text}
      extra-float-digits: {value: text}
      format: {aliases: [F], value: text}
      include-foreign-data: {value: text}
      jobs: {aliases: [j], value: text}
      lock-wait-timeout: {value: text}
      port: {aliases: [p], value: text}
      role: {value: text}
      rows-per-insert: {value: text}
      schema: {aliases: ["n"], value: text}
      section: {value: text}
      snapshot: {value: text}
      superuser: {aliases: [S], value: text}
      table: {aliases: [t], value: text}
      username: {aliases: [U], value: text}

      blobs: {aliases: [b]}
      clean: {aliases: [c]}
      create: {aliases: [C]}
      data-only: {aliases: [a]}
      no-blobs: {aliases: [B]}
      no-owner: {aliases: [O]}
      no-password: {aliases: [w]}
      no-privileges: {aliases: [x]}
      password: {aliases: [W]}
      schema-only: {aliases: [s]}
      verbose: {aliases: [v]}

  pg_dumpall:
    options:
      dbname: {aliases: [d], value: remote}
      host: {aliases: [h], value: host}
      file: {aliases: [f], value: write}
      port: {aliases: [p], value: text}
      username: {aliases: [U], value: text}
      database: {aliases: [l], value: text}
      globals-only: {aliases: [g]}
      roles-only: {aliases: [r]}
      schema-only: {aliases: [s]}
      data-only: {aliases: [a]}
      clean: {aliases: [c]}
      no-password: {aliases: [w]}

  pg_restore:
    operands: [read]
    traits: [abbreviations]
    flags: [disable-triggers, enable-row-security, if-exists, no-comments, no-data-for-failed-tables, no-publications,
      no-security-labels, no-subscriptions, no-table-access-method, no-tablespaces, strict-names, use-set-session-authorization]
    options:
      dbname: {aliases: [d], value: remote}
      file: {aliases: [f], value: write}
      host: {aliases: [h], value: host}
      use-list: {aliases: [L], value: read}

      exclude-schema: {aliases: ["N"], value: text}
      format: {aliases: [F], value: text}
      function: {aliases: [P], value: text}
      index: {aliases: [I], value: text}
      jobs: {aliases: [j], value: text}
      port: {aliases: [p], value: text}
      role: {value: text}
      schema: {aliases: ["n"], value: text}
      section: {value: text}
      superuser: {aliases: [S], value: text}
      table: {aliases: [t], value: text}
      trigger: {aliases: [T], value: text}
      username: {aliases: [U], value: text}

      clean: {aliases: [c]}
      create: {aliases: [C]}
      data-only: {aliases: [a]}
      exit-on-error: {aliases: [e]}
      list: {aliases: [l]}
      no-owner: {aliases: [O]}
      no-password: {aliases: [w]}
      no-privileges: {aliases: [x]}
      password: {aliases: [W]}
      schema-only: {aliases: [s]}
      single-transaction: {aliases: ["1"]}
      verbose: {aliases: [v]}

  dropdb:
    flags: [if-exists]
    options:
      host: {aliases: [h], value: host}
      maintenance-db: {value: remote}
      port: {aliases: [p], value: text}
      username: {aliases: [U], value: text}
      echo: {aliases: [e]}
      force: {aliases: [f]}
      interactive: {aliases: [i]}
      no-password: {aliases: [w]}
      password: {aliases: [W]}

  createdb:
    options:
      host: {aliases: [h], value: host}
      maintenance-db: {value: remote}
      tablespace: {aliases: [D], value: text}
      encoding: {aliases: [E], value: text}
      locale: {aliases: [l], value: text}
      lc-collate: {value: text}
      lc-ctype: {value: text}
      icu-locale: {value: text}
      locale-provider: {value: text}
      owner: {aliases: [O], value: text}
      strategy: {aliases: [S], value: text}
      template: {aliases: [T], value: text}
      port: {aliases: [p], value: text}
      username: {aliases: [U], value: text}
      echo: {aliases: [e]}
      no-password: {aliases: [w]}
      password: {aliases: [W]}

  pg_isready:
    options:
      dbname: {aliases: [d], value: remote}
      host: {aliases: [h], value: host}
      port: {aliases: [p], value: text}
      timeout: {aliases: [t], value: text}
      username: {aliases: [U], value: text}
      quiet: {aliases: [q]}

  mysql:
    aliases: [mariadb]
    operands: [remote]
    options:
      host: {aliases: [h], value: host}
      pager: {value: shell, optional: true}
      tee: {value: write}

      database: {aliases: [D], value: text}
      default-character-set: {value: text}
      defaults-extra-file: {value: text}
      defaults-file: {value: text}
      execute: {aliases: [e], value: text}
      init-command: {value: text}
      password: {aliases: [p], value: text, optional: true}
      port: {aliases: [P], value: text}
      protocol: {value: text}
      socket: {aliases: [S], value: text}
      user: {aliases: [u], value: text}

      batch: {aliases: [B]}
      force: {aliases: [f]}
      no-auto-rehash: {aliases: [A]}
      raw: {aliases: [r]}
      silent: {aliases: [s]}
      skip-column-names: {aliases: ["N"]}
      table: {aliases: [t]}
      verbose: {aliases: [v]}
      vertical: {aliases: [E]}

  mysqldump:
    aliases: [mariadb-dump]
    flags: [single-transaction, triggers]
    options:
      host: {aliases: [h], value: host}
      log-error: {value: write}
      result-file: {aliases: [r], value: write}
      tab: {aliases: [T], value: write}

      default-character-set: {value: text}
      defaults-extra-file: {value: text}
      defaults-file: {value: text}
      ignore-table: {value: text}
      password: {aliases: [p], value: text, optional: true}
      port: {aliases: [P], value: text}
      protocol: {value: text}
      socket: {aliases: [S], value: text}
      user: {aliases: [u], value: text}
      where: {aliases: [w], value: text}

      all-databases: {aliases: [A]}
      databases: {aliases: [B]}
      no-create-info: {aliases: [t]}
      no-data: {aliases: [d]}
      quick: {aliases: [q]}
      routines: {aliases: [R]}
      verbose: {aliases: [v]}

  mysqladmin:
    aliases: [mariadb-admin]
    options:
      host: {aliases: [h], value: host}
      port: {aliases: [P], value: text}
      user: {aliases: [u], value: text}
      password: {aliases: [p], value: text, optional: true}
      socket: {aliases: [S], value: text}
      protocol: {value: text}
      defaults-file: {value: text}
      defaults-extra-file: {value: text}
      default-character-set: {value: text}
      verbose: {aliases: [v]}
      force: {aliases: [f]}
      silent: {aliases: [s]}

  sqlite3:
    operands: [read]
    traits: [single_dash]
    flags: [header, noheader, append, ascii, bail, batch, box, column, csv, deserialize, echo, html, interactive, json, line,
      list, markdown, memtrace, nofollow, quote, readonly, safe, stats, table, tabs, zip]
    options:
      init: {value: read}
      cmd: {value: text}
      separator: {value: text}
      newline: {value: text}
      lookaside: {value: text, pair: true}
      pagecache: {value: text, pair: true}
      maxsize: {value: text}
      mmap: {value: text}
      nonce: {value: text}
      nullvalue: {value: text}
      vfs: {value: text}

  duckdb:
    operands: [read]
    traits: [single_dash]
    flags: [readonly, json, csv, markdown, noheader]
    options:
      f: {value: read}
      init: {value: read}
      c: {aliases: [s], value: text}
      cmd: {value: text}
      separator: {value: text}

  redis-cli:
    aliases: [valkey-cli]
    traits: [options_first]
    flags: [tls, insecure, raw, no-raw, csv, json, scan, pipe, bigkeys, stat, latency, no-auth-warning, c, e, x, "2", "3"]
    options:
      h: {value: host}
      u: {value: url}
      rdb: {value: write}
      functions-rdb: {value: write}
      eval: {value: read}
      p: {value: text}
      s: {value: text}
      a: {value: text}
      "n": {value: text}
      r: {value: text}
      i: {value: text}
      d: {value: text}
      user: {value: text}
      pass: {value: text}
      pattern: {value: text}
      cacert: {value: text}
      cert: {value: text}
      key: {value: text}
      sni: {value: text}

  mongosh:
    aliases: [mongo]
    operands: [remote, read...]
    flags: [quiet, tls, norc, nodb, shell]
    options:
      host: {value: host}
      file: {aliases: [f], value: read}
      port: {value: text}
      username: {aliases: [u], value: text}
      password: {aliases: [p], value: text}
      authenticationDatabase: {value: text}
      eval: {value: text}

  mongodump:
    operands: [remote]
    flags: [quiet, gzip]
    options:
      host: {aliases: [h], value: host}
      uri: {value: remote}
      out: {aliases: [o], value: write}
      archive: {value: write, optional: true}
      port: {value: text}
      username: {aliases: [u], value: text}
      password: {aliases: [p], value: text}
      authenticationDatabase: {value: text}
      db: {aliases: [d], value: text}
      collection: {aliases: [c], value: text}
      query: {aliases: [q], value: text}

  mongorestore:
    operands: [source...]
    flags: [quiet, gzip, drop]
    options:
      host: {aliases: [h], value: host}
      uri: {value: remote}
      dir: {value: read}
      archive: {value: read, optional: true}
      port: {value: text}
      username: {aliases: [u], value: text}
      password: {aliases: [p], value: text}
      authenticationDatabase: {value: text}
      db: {aliases: [d], value: text}
      collection: {aliases: [c], value: text}

  mongoexport:
    operands: [remote]
    flags: [quiet]
    options:
      host: {aliases: [h], value: host}
      uri: {value: remote}
      out: {aliases: [o], value: write}
      port: {value: text}
      username: {aliases: [u], value: text}
      password: {aliases: [p], value: text}
      authenticationDatabase: {value: text}
      db: {aliases: [d], value: text}
      collection: {aliases: [c], value: text}
      query: {aliases: [q], value: text}
      type: {value: text}
      fields: {aliases: [f], value: text}

  mongoimport:
    operands: [source...]
    flags: [quiet, drop, jsonArray, headerline]
    options:
      host: {aliases: [h], value: host}
      uri: {value: remote}
      file: {value: read}
      port: {value: text}
      username: {aliases: [u], value: text}
      password: {aliases: [p], value: text}
      authenticationDatabase: {value: text}
      db: {aliases: [d], value: text}
      collection: {aliases: [c], value: text}
      type: {value: text}
