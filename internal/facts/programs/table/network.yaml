# Programs that contact what their arguments name.
programs:
  # Files of keys and certificates are text, here and below: they are used, not shown or sent.
  curl:
    operands: [url...]
    traits: [foreign_output]
    behavior: download
    flags: [anyauth, basic, cert-status, compressed, compressed-ssh, create-dirs, crlf, digest, disable-eprt, disable-epsv,
      disallow-username-in-url, doh-cert-status, doh-insecure, fail-early, fail-with-body, false-start, form-escape,
      ftp-create-dirs, ftp-pasv, ftp-pret, ftp-skip-pasv-ip, ftp-ssl-ccc, ftp-ssl-control, haproxy-protocol, http0.9, http1.1,
      http2, http2-prior-knowledge, http3, http3-only, ignore-content-length, location-trusted, mail-rcpt-allowfails, metalink,
      negotiate, netrc-optional, no-alpn, no-clobber, no-keepalive, no-npn, no-progress-meter, no-sessionid, ntlm, ntlm-wb,
      parallel-immediate, path-as-is, post301, post302, post303, proxy-anyauth, proxy-basic, proxy-digest, proxy-insecure,
      proxy-negotiate, proxy-ntlm, proxy-ssl-allow-beast, proxy-ssl-auto-client-cert, proxy-tlsv1, raw, remove-on-error,
      retry-all-errors, retry-connrefused, sasl-ir, socks5-basic, socks5-gssapi, socks5-gssapi-nec, ssl, ssl-allow-beast,
      ssl-auto-client-cert, ssl-no-revoke, ssl-reqd, ssl-revoke-best-effort, styled-output, suppress-connect-headers,
      tcp-fastopen, tcp-nodelay, tftp-no-options, tlsv1.0, tlsv1.1, tlsv1.2, tlsv1.3, tr-encoding, trace-time, xattr]
    options:
      alt-svc: {value: write}
      config: {aliases: [K], value: read}
      cookie-jar: {aliases: [c], value: write}
      data: {aliases: [d, data-ascii, data-binary, data-urlencode, json], value: upload}
      doh-url: {value: url}
      dump-header: {aliases: [D], value: write}
      etag-compare: {value: read}
      etag-save: {value: write}
      form: {aliases: [F], value: upload}
      header: {aliases: [H], value: upload}
      hsts: {value: write}
      libcurl: {value: write}
      output: {aliases: [o], value: write}
      proxy: {aliases: [x, preproxy], value: url}
      proxy-header: {value: upload}
      proxy1.0: {value: url}
      socks4: {aliases: [socks5, socks5-hostname], value: url}
      socks4a: {value: url}
      trace: {aliases: [trace-ascii, stderr], value: write}
      upload-file: {aliases: [T], value: read}
      url: {value: url}
      url-query: {value: upload}
      variable: {value: upload}

      abstract-unix-socket: {value: text}
      aws-sigv4: {value: text}
      cacert: {value: text}
      capath: {value: text}
      cert: {aliases: [E], value: text}
      cert-type: {value: text}
      ciphers: {value: text}
      connect-timeout: {value: text}
      connect-to: {value: text}
      continue-at: {aliases: [C], value: text}
      cookie: {aliases: [b], value: text}
      create-file-mode: {value: text}
      crlfile: {value: text}
      curves: {value: text}
      data-raw: {aliases: [form-string], value: text}
      delegation: {value: text}
      dns-interface: {value: text}
      dns-ipv4-addr: {value: text}
      dns-ipv6-addr: {value: text}
      dns-servers: {value: text}
      egd-file: {value: text}
      engine: {value: text}
      expect100-timeout: {value: text}
      ftp-account: {value: text}
      ftp-alternative-to-user: {value: text}
      ftp-method: {value: text}
      ftp-port: {aliases: [P], value: text}
      ftp-ssl-ccc-mode: {value: text}
      happy-eyeballs-timeout-ms: {value: text}
      hostpubmd5: {value: text}
      hostpubsha256: {value: text}
      interface: {value: text}
      keepalive-time: {value: text}
      key: {value: text}
      key-type: {value: text}
      krb: {value: text}
      limit-rate: {value: text}
      local-port: {value: text}
      login-options: {value: text}
      mail-auth: {value: text}
      mail-from: {value: text}
      mail-rcpt: {value: text}
      max-filesize: {value: text}
      max-redirs: {value: text}
      max-time: {aliases: [m], value: text}
      netrc-file: {value: text}
      noproxy: {value: text}
      oauth2-bearer: {value: text}
      output-dir: {value: text}
      parallel-max: {value: text}
      pass: {value: text}
      pinnedpubkey: {value: text}
      proto: {value: text}
      proto-default: {value: text}
      proto-redir: {value: text}
      proxy-cacert: {value: text}
      proxy-capath: {value: text}
      proxy-cert: {value: text}
      proxy-cert-type: {value: text}
      proxy-ciphers: {value: text}
      proxy-crlfile: {value: text}
      proxy-key: {value: text}
      proxy-key-type: {value: text}
      proxy-pass: {value: text}
      proxy-pinnedpubkey: {value: text}
      proxy-service-name: {value: text}
      proxy-tls13-ciphers: {value: text}
      proxy-tlsauthtype: {value: text}
      proxy-tlspassword: {value: text}
      proxy-tlsuser: {value: text}
      proxy-user: {aliases: [U], value: text}
      pubkey: {value: text}
      quote: {aliases: [Q], value: text}
      random-file: {value: text}
      range: {aliases: [r], value: text}
      rate: {value: text}
      referer: {aliases: [e], value: text}
      request: {aliases: [X], value: text}
      request-target: {value: text}
      resolve: {value: text}
      retry: {value: text}
      retry-delay: {value: text}
      retry-max-time: {value: text}
      sasl-authzid: {value: text}
      service-name: {value: text}
      socks5-gssapi-service: {value: text}
      speed-limit: {aliases: ["Y"], value: text}
      speed-time: {aliases: ["y"], value: text}
      telnet-option: {aliases: [t], value: text}
      tftp-blksize: {value: text}
      time-cond: {aliases: [z], value: text}
      tls-max: {value: text}
      tls13-ciphers: {value: text}
      tlsauthtype: {value: text}
      tlspassword: {value: text}
      tlsuser: {value: text}
      unix-socket: {value: text}
      user: {aliases: [u], value: text}
      user-agent: {aliases: [A], value: text}
      write-out: {aliases: [w], value: text}

      append: {aliases: [a]}
      disable: {aliases: [q]}
      fail: {aliases: [f]}
      get: {aliases: [G]}
      globoff: {aliases: [g]}
      head: {aliases: [I]}
      http1.0: {aliases: ["0"]}
      include: {aliases: [i]}
      insecure: {aliases: [k]}
      ipv4: {aliases: ["4"]}
      ipv6: {aliases: ["6"]}
      junk-session-cookies: {aliases: [j]}
      list-only: {aliases: [l]}
      location: {aliases: [L]}
      manual: {aliases: [M]}
      netrc: {aliases: ["n"]}
      next: {aliases: [":"]}
      no-buffer: {aliases: ["N"]}
      parallel: {aliases: [Z]}
      progress-bar: {aliases: ["#"]}
      proxytunnel: {aliases: [p]}
      remote-header-name: {aliases: [J]}
      remote-name: {aliases: [O, remote-name-all]}
      remote-time: {aliases: [R]}
      show-error: {aliases: [S]}
      silent: {aliases: [s]}
      sslv2: {aliases: ["2"]}
      sslv3: {aliases: ["3"]}
      tlsv1: {aliases: ["1"]}
      use-ascii: {aliases: [B]}
      verbose: {aliases: [v]}

  # -nv, -nc and their kin are read as -n with a value.
  wget:
    operands: [url...]
    traits: [foreign_output]
    behavior: download
    flags: [retry-connrefused, no-clobber, no-netrc, show-progress, no-if-modified-since, no-use-server-timestamps, spider,
      random-wait, no-proxy, no-dns-cache, ignore-case, ask-password, no-iri, unlink, xattr, no-directories, no-host-directories,
      protocol-directories, no-cache, ignore-length, save-headers, no-http-keep-alive, no-cookies, keep-session-cookies,
      content-disposition, content-on-error, auth-no-challenge, https-only, no-check-certificate, no-hsts, no-remove-listing,
      no-glob, no-passive-ftp, preserve-permissions, retr-symlinks, ftps-implicit, ftps-resume-ssl, ftps-clear-data-connection,
      ftps-fallback-to-ftp, warc-cdx, no-warc-compression, no-warc-digests, no-warc-keep-log, delete-after, convert-file-only,
      strict-comments, follow-ftp, trust-server-names, no-parent]
    options:
      hsts-file: {value: write}
      input-file: {aliases: [i], value: read}
      output: {aliases: [output-document, O], value: write}
      output-file: {aliases: [o, append-output, a], value: write}
      post-file: {aliases: [body-file], value: read}
      rejected-log: {value: write}
      save-cookies: {value: write}
      use-askpass: {value: shell}
      warc-file: {value: write}

      accept: {aliases: [A], value: text}
      accept-regex: {value: text}
      backups: {value: text, optional: true}
      base: {aliases: [B], value: text}
      bind-address: {value: text}
      ca-certificate: {value: text}
      ca-directory: {value: text}
      certificate: {value: text}
      certificate-type: {value: text}
      ciphers: {value: text}
      compression: {value: text}
      config: {value: text}
      connect-timeout: {value: text}
      crl-file: {value: text}
      cut-dirs: {value: text}
      default-page: {value: text}
      dns-timeout: {value: text}
      domains: {aliases: [D], value: text}
      exclude-directories: {aliases: [X], value: text}
      exclude-domains: {value: text}
      execute: {aliases: [e], value: text}
      follow-tags: {value: text}
      ftp-password: {value: text}
      ftp-user: {value: text}
      header: {value: text}
      http-password: {value: text}
      http-user: {value: text}
      ignore-tags: {value: text}
      include-directories: {aliases: [I], value: text}
      level: {aliases: [l], value: text}
      limit-rate: {value: text}
      load-cookies: {value: text}
      local-encoding: {value: text}
      max-redirect: {value: text}
      method: {value: text}
      "n": {value: text}
      output-dir: {aliases: [directory-prefix, P], value: text}
      password: {value: text}
      pinnedpubkey: {value: text}
      post-data: {aliases: [body-data], value: text}
      prefer-family: {value: text}
      private-key: {value: text}
      private-key-type: {value: text}
      progress: {value: text}
      proxy-password: {value: text}
      proxy-user: {value: text}
      quota: {aliases: [Q], value: text}
      read-timeout: {value: text}
      referer: {value: text}
      regex-type: {value: text}
      reject: {aliases: [R], value: text}
      reject-regex: {value: text}
      remote-encoding: {value: text}
      report-speed: {value: text}
      restrict-file-names: {value: text}
      retry-on-http-error: {value: text}
      secure-protocol: {value: text}
      start-pos: {value: text}
      timeout: {aliases: [T], value: text}
      tries: {aliases: [t], value: text}
      user: {value: text}
      user-agent: {aliases: [U], value: text}
      wait: {aliases: [w], value: text}
      waitretry: {value: text}
      warc-dedup: {value: text}
      warc-header: {value: text}
      warc-max-size: {value: text}
      warc-tempdir: {value: text}

      adjust-extension: {aliases: [E]}
      background: {aliases: [b]}
      backup-converted: {aliases: [K]}
      continue: {aliases: [c]}
      convert-links: {aliases: [k]}
      debug: {aliases: [d]}
      force-directories: {aliases: [x]}
      force-html: {aliases: [F]}
      inet4-only: {aliases: ["4"]}
      inet6-only: {aliases: ["6"]}
      mirror: {aliases: [m]}
      page-requisites: {aliases: [p]}
      quiet: {aliases: [q]}
      recursive: {aliases: [r]}
      relative: {aliases: [L]}
      server-response: {aliases: [S]}
      span-hosts: {aliases: [H]}
      timestamping: {aliases: ["N"]}
      verbose: {aliases: [v]}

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
    flags: [check-status, ignore-stdin, offline]
    options:
      output: {aliases: [o], value: write}
      auth: {aliases: [a], value: text}
      session: {value: text}
      print: {aliases: [p], value: text}
      auth-type: {aliases: [A], value: text}
      timeout: {value: text}
      verify: {value: text}
      pretty: {value: text}
      raw: {value: text}
      form: {aliases: [f]}
      json: {aliases: [j]}
      verbose: {aliases: [v]}
      headers: {aliases: [h]}
      body: {aliases: [b]}
      download: {aliases: [d]}
      follow: {aliases: [F]}
      quiet: {aliases: [q]}
    commands:
      GET: {operands: [url, upload...]}
      POST: {operands: [url, upload...]}
      PUT: {operands: [url, upload...]}
      PATCH: {operands: [url, upload...]}
      DELETE: {operands: [url, upload...]}
      HEAD: {operands: [url, upload...]}

  # Its variants disagree on most other letters.
  nc:
    aliases: [ncat, netcat]
    operands: [host]
    traits: [foreign_output]
    flags: ["4", "6", "n", u, v, z, k, U, "N"]
    options:
      exec: {aliases: [e], value: shell}
      sh-exec: {aliases: [c], value: shell}
      listen: {aliases: [l], effect: listens}
      x: {value: host}
      p: {value: text}
      s: {value: text}
      w: {value: text}
      i: {value: text}
      q: {value: text}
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
    flags: ["4", "6", "n", v]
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

  # -P takes a value only in newer versions.
  ssh:
    operands: [host, command]
    traits: [joins_command, opens_shell, runs_remotely, foreign_output]
    flags: ["4", "6", A, a, C, f, G, g, K, k, M, "N", "n", q, s, T, t, V, v, X, x, "Y", "y"]
    options:
      E: {value: write}
      J: {value: host}

      B: {value: text}
      b: {value: text}
      c: {value: text}
      D: {value: text}
      e: {value: text}
      F: {value: text}
      I: {value: text}
      i: {value: text}
      L: {value: text}
      l: {value: text}
      m: {value: text}
      O: {value: text}
      o: {value: setting}
      p: {value: text}
      Q: {value: text}
      R: {value: text}
      S: {value: text}
      W: {value: text}
      w: {value: text}

  scp:
    operands: [source...]
    behavior: copy
    flags: ["3", "4", "6", A, B, C, O, p, q, R, s, T, v]
    options:
      recursive: {aliases: [r], effect: recursive}
      J: {value: host}
      S: {value: shell}
      D: {value: shell}
      c: {value: text}
      F: {value: text}
      i: {value: text}
      l: {value: text}
      o: {value: setting}
      P: {value: text}
      X: {value: text}

  sftp:
    operands: [host]
    traits: [runs_remotely]
    flags: ["4", "6", A, a, C, f, "N", p, q, r, v]
    options:
      b: {value: read}
      J: {value: host}
      S: {value: shell}
      D: {value: shell}
      c: {value: text}
      F: {value: text}
      i: {value: text}
      l: {value: text}
      o: {value: setting}
      P: {value: text}
      B: {value: text}
      R: {value: text}
      s: {value: text}
      X: {value: text}

  rsync:
    operands: [source...]
    behavior: copy
    flags: [no-motd, no-implied-dirs, inplace, append, append-verify, old-dirs, mkpath, copy-unsafe-links, safe-links,
      munge-links, devices, copy-devices, write-devices, specials, D, open-noatime, super, fake-super, preallocate, existing,
      ignore-existing, ignore-missing-args, delete-missing-args, ignore-errors, force, partial, delay-updates, numeric-ids,
      size-only, F, old-args, trust-sender, blocking-io, stats, progress, P, fsync]
    options:
      archive: {aliases: [a], implies: [recursive]}
      dry-run: {aliases: ["n", list-only], effect: dry_run}
      early-input: {value: read}
      exclude-from: {value: read}
      files-from: {value: read}
      include-from: {value: read}
      log-file: {value: write}
      only-write-batch: {value: write}
      read-batch: {value: read}
      recursive: {aliases: [r], effect: recursive}
      remove-source-files: {effect: deletes_input}
      rsh: {aliases: [e], value: shell}
      rsync-path: {value: shell}
      write-batch: {value: write}

      address: {value: text}
      backup-dir: {value: text}
      block-size: {aliases: [B], value: text}
      bwlimit: {value: text}
      checksum-choice: {value: text}
      checksum-seed: {value: text}
      chmod: {value: text}
      chown: {value: text}
      compare-dest: {value: text}
      compress-choice: {value: text}
      compress-level: {value: text}
      contimeout: {value: text}
      copy-as: {value: text}
      copy-dest: {value: text}
      debug: {value: text}
      exclude: {value: text}
      filter: {aliases: [f], value: text}
      groupmap: {value: text}
      iconv: {value: text}
      include: {value: text}
      info: {value: text}
      link-dest: {value: text}
      log-file-format: {value: text}
      max-alloc: {value: text}
      max-delete: {value: text}
      max-size: {value: text}
      min-size: {value: text}
      modify-window: {aliases: ["@"], value: text}
      out-format: {value: text}
      outbuf: {value: text}
      partial-dir: {value: text}
      password-file: {value: text}
      port: {value: text}
      protocol: {value: text}
      remote-option: {aliases: [M], value: text}
      skip-compress: {value: text}
      sockopts: {value: text}
      stderr: {value: text}
      stop-after: {value: text}
      stop-at: {value: text}
      suffix: {value: text}
      temp-dir: {aliases: [T], value: text}
      timeout: {value: text}
      usermap: {value: text}

      "8-bit-output": {aliases: ["8"]}
      acls: {aliases: [A]}
      atimes: {aliases: [U]}
      backup: {aliases: [b]}
      checksum: {aliases: [c]}
      compress: {aliases: [z]}
      copy-dirlinks: {aliases: [k]}
      copy-links: {aliases: [L]}
      crtimes: {aliases: ["N"]}
      cvs-exclude: {aliases: [C]}
      delete: {aliases: [del, delete-before, delete-during, delete-after, delete-delay, delete-excluded]}
      dirs: {aliases: [d]}
      executability: {aliases: [E]}
      from0: {aliases: ["0"]}
      fuzzy: {aliases: ["y"]}
      group: {aliases: [g]}
      hard-links: {aliases: [H]}
      human-readable: {aliases: [h]}
      ignore-times: {aliases: [I]}
      ipv4: {aliases: ["4"]}
      ipv6: {aliases: ["6"]}
      itemize-changes: {aliases: [i]}
      keep-dirlinks: {aliases: [K]}
      links: {aliases: [l]}
      omit-dir-times: {aliases: [O]}
      omit-link-times: {aliases: [J]}
      one-file-system: {aliases: [x]}
      owner: {aliases: [o]}
      perms: {aliases: [p]}
      prune-empty-dirs: {aliases: [m]}
      quiet: {aliases: [q]}
      relative: {aliases: [R]}
      secluded-args: {aliases: [s]}
      sparse: {aliases: [S]}
      times: {aliases: [t]}
      update: {aliases: [u]}
      verbose: {aliases: [v]}
      whole-file: {aliases: [W]}
      xattrs: {aliases: [X]}

  rclone:
    flags: [fast-list]
    options:
      dry-run: {aliases: ["n"], effect: dry_run}
      exclude-from: {value: read}
      files-from: {value: read}
      filter-from: {value: read}
      include-from: {value: read}
      log-file: {value: write}

      bwlimit: {value: text}
      checkers: {value: text}
      config: {value: text}
      exclude: {value: text}
      filter: {value: text}
      include: {value: text}
      log-level: {value: text}
      max-age: {value: text}
      max-depth: {value: text}
      min-age: {value: text}
      transfers: {value: text}

      checksum: {aliases: [c]}
      progress: {aliases: [P]}
      quiet: {aliases: [q]}
      update: {aliases: [u]}
      verbose: {aliases: [v]}
    commands:
      copy: {operands: [source, destination], traits: [always_recursive]}
      sync: {operands: [source, destination], traits: [always_recursive]}
      copyto: {operands: [source, destination], traits: [always_recursive]}
