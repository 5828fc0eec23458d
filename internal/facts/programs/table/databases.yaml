# Database clients.
programs:
  psql:
    options:
      command: {aliases: [c], value: text}
      file: {aliases: [f], value: read}
      host: {aliases: [h], value: host}
      port: {aliases: [p], value: text}
      username: {aliases: [U], value: text}
      dbname: {aliases: [d], value: text}
      set: {aliases: [v], value: text}
      output: {aliases: [o], value: write}

  mysql:
    aliases: [mariadb]
    options:
      execute: {aliases: [e], value: text}
      host: {aliases: [h], value: host}
      port: {aliases: [P], value: text}
      user: {aliases: [u], value: text}
      password: {aliases: [p], value: text, optional: true}
      database: {aliases: [D], value: text}

  sqlite3:
    operands: [read]
    traits: [single_dash]
    options:
      cmd: {value: text}
      init: {value: read}
      separator: {value: text}
      newline: {value: text}
