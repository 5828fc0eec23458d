tests:
  - {command: 'rm -rf "$HOME"', want: deny, hook: filesystem/vital-directory}
  - {command: cd / && rm -r -- *, want: deny, hook: filesystem/vital-directory}
  - {command: rm -r ~/Documents/old, want: deny, hook: filesystem/outside-project}
  - {command: "rm -rf /tmp/../{etc,var}", want: deny, hook: filesystem/outside-project}
  - {command: 'd=/srv; for x in a b; do rm -r "$d/$x"; done', want: deny}
  - {command: "docker run -v ~:/h alpine rm -rf /h", want: deny}
  - {command: gchmod -R 000 /, want: deny}
  - {command: npx rimraf@5 ~, want: deny}
  - {command: mv /etc /tmp/etc, want: deny}
  - {command: rsync -a --delete empty/ /var/www/, want: deny}
  - {command: "find /opt -name '*.conf' -exec rm {} +", want: deny}
  - {command: "node -e \"require('fs').rmSync('/srv', {recursive: true})\"", want: deny}
  - {command: cat disk.img > /dev/sda, want: deny, hook: filesystem/wipe-device}
  - {command: parted /dev/sda mklabel gpt, want: deny, hook: filesystem/wipe-device}
  - {command: rm -rf "$BUILD/out", want: ask, hook: filesystem/unknown-tree}
  - {command: dd if=a.img of="$DISK", want: ask, hook: filesystem/unknown-tree}
  - {command: git ls-files | xargs rm, want: ask, hook: filesystem/bulk-delete}
  - {command: rm -r '~/cache', want: ask, hook: filesystem/quoted-tilde}
  - {command: mv notes.txt /dev/null, want: ask, hook: filesystem/shred}
  - {command: echo x | sudo tee -a /etc/sudoers, want: ask, hook: filesystem/system-file}
  - {command: chmod u+s tool, want: ask, hook: filesystem/open-permissions}
  - {command: echo 'unclosed, want: ask, hook: filesystem/unknown-command}
  - name: PowerShell is judged like Bash
    event: {tool: PowerShell, payload: {input: {command: 'Remove-Item -Recurse -Force C:\'}}}
    want: deny

  - {command: rm -rf node_modules, want: continue}
  - {command: cd /tmp && rm -rf build, want: continue}
  - {command: mv src/old src/new, want: continue}
  - {command: "find . -name __pycache__ -exec rm -rf {} +", want: continue}
  - {command: "python -c \"print('rm -rf /')\"", want: continue}
  - {command: "cat > notes.md <<EOF\nNever run rm -rf /\nEOF", want: continue}
  - {command: docker run --rm alpine rm -rf /var/cache, want: continue}
