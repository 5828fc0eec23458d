# Programs that contact what their arguments name.
programs:
  curl:
    operands: [url...]
    traits: [foreign_output]
    behavior: download
    options:
      url: {value: url}
      proxy: {aliases: [x, preproxy], value: url}
      output: {aliases: [o], value: write}
      remote-name: {aliases: [O, remote-name-all]}
      output-dir: {value: text}
      upload-file: {aliases: [T], value: read}
      config: {aliases: [K], value: read}
      data: {aliases: [d, data-ascii, data-binary, data-urlencode, json], value: upload}
      form: {aliases: [F], value: upload}
      header: {aliases: [H], value: upload}
      data-raw: {aliases: [form-string], value: text}
      url-query: {value: upload}
      request: {aliases: [X], value: text}
      user: {aliases: [u], value: text}
      user-agent: {aliases: [A], value: text}
      referer: {aliases: [e], value: text}
      cookie: {aliases: [b], value: text}
      cookie-jar: {aliases: [c], value: write}
      dump-header: {aliases: [D], value: write}
      write-out: {aliases: [w], value: text}
      range: {aliases: [r], value: text}
      max-time: {aliases: [m], value: text}
      connect-timeout: {value: text}
      retry: {value: text}
      retry-delay: {value: text}
      retry-max-time: {value: text}
      max-redirs: {value: text}
      max-filesize: {value: text}
      limit-rate: {value: text}
      cert: {aliases: [E], value: text}
      key: {value: text}
      tls-max: {value: text}
      ciphers: {value: text}
      cert-type: {value: text}
      key-type: {value: text}
      local-port: {value: text}
      expect100-timeout: {value: text}
      keepalive-time: {value: text}
      parallel-max: {value: text}
      cacert: {value: text}
      capath: {value: text}
      resolve: {value: text}
      connect-to: {value: text}
      interface: {value: text}
      unix-socket: {value: text}
      proto: {value: text}
      proto-redir: {value: text}
      noproxy: {value: text}
      proxy-user: {aliases: [U], value: text}
      oauth2-bearer: {value: text}
      aws-sigv4: {value: text}
      netrc-file: {value: text}
      continue-at: {aliases: [C], value: text}
      time-cond: {aliases: [z], value: text}
      speed-limit: {aliases: ["Y"], value: text}
      speed-time: {aliases: ["y"], value: text}
      quote: {aliases: [Q], value: text}
      trace: {aliases: [trace-ascii, stderr], value: write}
      socks4: {aliases: [socks5, socks5-hostname], value: url}
      insecure: {aliases: [k]}
      location: {aliases: [L]}
      silent: {aliases: [s]}
      fail: {aliases: [f]}
      head: {aliases: [I]}

  wget:
    operands: [url...]
    traits: [foreign_output]
    behavior: download
    options:
      output: {aliases: [output-document, O], value: write}
      output-file: {aliases: [o, append-output, a], value: write}
      output-dir: {aliases: [directory-prefix, P], value: text}
      input-file: {aliases: [i], value: read}
      post-file: {aliases: [body-file], value: read}
      post-data: {aliases: [body-data], value: text}
      method: {value: text}
      header: {value: text}
      user-agent: {aliases: [U], value: text}
      user: {value: text}
      password: {value: text}
      tries: {aliases: [t], value: text}
      timeout: {aliases: [T], value: text}
      progress: {value: text}
      wait: {aliases: [w], value: text}
      waitretry: {value: text}
      quota: {aliases: [Q], value: text}
      cut-dirs: {value: text}
      ca-certificate: {value: text}
      execute: {aliases: [e], value: text}
      level: {aliases: [l], value: text}
      accept: {aliases: [A], value: text}
      reject: {aliases: [R], value: text}
      domains: {aliases: [D], value: text}
      limit-rate: {value: text}
      load-cookies: {value: text}
      save-cookies: {value: write}
      referer: {value: text}
      "n": {value: text}

  aria2c:
    aliases: [axel, lynx, w3m, links]
    operands: [url...]
    traits: [foreign_output]
    options:
      output: {aliases: [out, o], value: write}
      dir: {aliases: [d], value: text}
      x: {value: text}
      s: {value: text}
      "n": {value: text}

  http:
    aliases: [https, xh]
    operands: [url, upload...]
    traits: [foreign_output]
    options:
      output: {aliases: [o], value: write}
      auth: {aliases: [a], value: text}
      session: {value: text}
      verbose: {aliases: [v]}
    commands:
      GET: {operands: [url, upload...]}
      POST: {operands: [url, upload...]}
      PUT: {operands: [url, upload...]}
      PATCH: {operands: [url, upload...]}
      DELETE: {operands: [url, upload...]}
      HEAD: {operands: [url, upload...]}

  nc:
    aliases: [ncat, netcat]
    operands: [host]
    traits: [foreign_output]
    options:
      exec: {aliases: [e], value: shell}
      sh-exec: {aliases: [c], value: shell}
      listen: {aliases: [l], effect: listens}
      p: {value: text}
      s: {value: text}
      w: {value: text}
      i: {value: text}
      q: {value: text}
      x: {value: host}
      X: {value: text}

  telnet:
    aliases: [ftp, tftp]
    operands: [host]
    traits: [foreign_output]
    options:
      l: {value: text}
      P: {value: text}

  socat: {traits: [single_dash, foreign_output]}

  ping:
    aliases: [ping6, traceroute]
    operands: [host]
    options:
      c: {value: text}
      i: {value: text}
      s: {value: text}
      t: {value: text}
      w: {value: text}
      W: {value: text}
      I: {value: text}
      p: {value: text}
      m: {value: text}

  dig:
    aliases: [nslookup, host, whois]
    operands: [host]
    options:
      t: {value: text}
      p: {value: text}
      x: {value: text}

  ssh:
    operands: [host, command]
    traits: [joins_command, opens_shell, runs_remotely, foreign_output]
    options:
      B: {value: text}
      b: {value: text}
      c: {value: text}
      D: {value: text}
      E: {value: text}
      e: {value: text}
      F: {value: text}
      I: {value: text}
      i: {value: text}
      J: {value: host}
      L: {value: text}
      l: {value: text}
      m: {value: text}
      O: {value: text}
      o: {value: text}
      p: {value: text}
      Q: {value: text}
      R: {value: text}
      S: {value: text}
      W: {value: text}
      w: {value: text}

  scp:
    operands: [source...]
    behavior: copy
    options:
      recursive: {aliases: [r], effect: recursive}
      c: {value: text}
      F: {value: text}
      i: {value: text}
      J: {value: text}
      l: {value: text}
      o: {value: text}
      P: {value: text}
      S: {value: text}

  sftp:
    operands: [host]
    traits: [runs_remotely]
    options:
      b: {value: text}
      c: {value: text}
      F: {value: text}
      i: {value: text}
      J: {value: text}
      l: {value: text}
      o: {value: text}
      P: {value: text}
      S: {value: text}

  rsync:
    operands: [source...]
    behavior: copy
    options:
      recursive: {aliases: [r], effect: recursive}
      archive: {aliases: [a], implies: [recursive]}
      dry-run: {aliases: ["n", list-only], effect: dry_run}
      delete: {aliases: [del, delete-before, delete-during, delete-after, delete-delay, delete-excluded]}
      rsh: {aliases: [e], value: text}
      exclude: {value: text}
      include: {value: text}
      filter: {aliases: [f], value: text}
      exclude-from: {value: read}
      include-from: {value: read}
      files-from: {value: read}
      chmod: {value: text}
      chown: {value: text}
      port: {value: text}
      bwlimit: {value: text}
      link-dest: {value: text}
      backup-dir: {value: text}
      log-file: {value: write}
      rsync-path: {value: text}
      timeout: {value: text}
      max-size: {value: text}
      min-size: {value: text}
      temp-dir: {aliases: [T], value: text}
      remove-source-files: {effect: deletes_input}

  rclone:
    options:
      dry-run: {aliases: ["n"], effect: dry_run}
      config: {value: text}
      exclude: {value: text}
      include: {value: text}
      filter: {value: text}
    commands:
      copy: {operands: [source, destination], traits: [always_recursive]}
      sync: {operands: [source, destination], traits: [always_recursive]}
