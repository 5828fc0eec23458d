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
  - {command: echo $(unclosed, want: ask, hook: filesystem/unknown-command}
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

  # Mirrors.
  - {command: "rsync -a --del out/ host:/etc", want: ask, hook: filesystem/remote-mirror}
  - {command: "rsync -a --delete-excluded out/ host:~/", want: ask, hook: filesystem/remote-mirror}
  - {command: "rsync -a --delete -e ssh out/ host:/home/deploy/ --exclude .git", want: ask, hook: filesystem/remote-mirror}
  - {command: "rclone sync out drive:", want: ask, hook: filesystem/remote-mirror}
  - {command: rsync -a --delete out/ ~/, want: deny}
  - {command: "rsync -a --delete out host:~/", want: continue}

  # Empty directories, and what the call made.
  - {command: find . -type d -empty -delete, want: continue}
  - {command: "find . -depth -type d -exec rmdir {} +", want: continue}
  - {command: rmdir ~/old, want: continue}
  - {command: mkdir ~/try && touch ~/try/a && rm -r ~/try, want: continue}
  - {command: find . ! -empty -delete, want: ask}
  - {command: find . -empty -o -name '*.go' -delete, want: ask}
  - {command: mkdir -p ~/try && rm -r ~/try, want: deny}
  - {command: mkdir ~/try && mv src ~/try && rm -r ~/try, want: deny}
  - {command: 'cmd /c "rmdir /s/q ..\other"', want: deny}
  - {event: {tool: PowerShell, payload: {input: {command: 'rd -Recurse ~/Documents'}}}, want: deny}

  # Old work that git does not have.
  - {command: rm -r art, given: &old {files: {art: {state: uncommitted, unsaved_for: 168h}}}, want: ask, hook: filesystem/unsaved-work}
  - {event: {tool: PowerShell, payload: {input: {command: 'Remove-Item -Recurse art'}}}, given: *old, want: ask, hook: filesystem/unsaved-work}
  - {command: mv art drawings, given: *old, want: continue}

  # Commands without a name.
  - {command: "echo 'unclosed", want: continue}
  - {command: "rm -rf ~ 'unclosed", want: deny}
  - {command: "echo a\necho 'unclosed", want: ask}
  - {command: '"${PYTHON:-python3}" -m pytest', want: continue}
  - {command: '${RM:-rm -rf} ~', want: deny}
  - {command: 'PYTHON=$(cat x); "${PYTHON:-python3}" a', want: ask}
  - {command: "docker run --rm alpine sh -c '$(cat x)'", want: continue}
  - {command: "docker run --rm -v data:/d alpine sh -c '$(cat x)'", want: ask}
  - {command: "docker run --rm --privileged alpine sh -c '$(cat x)'", want: ask}
  - {command: "docker exec db sh -c '$(cat x)'", want: ask}
  - command: make
    given: {scripts: {Makefile: "SRC = $(wildcard *.c)\nOBJ = $(SRC:.c=.o)\nall:\n\techo hi\n-include $(OBJ:.o=.d)\n"}}
    want: continue
  - command: make
    given: {scripts: {Makefile: "all:\n\techo hi\n-include $(wildcard *.mk)\n"}}
    want: ask
  - command: python3 a.py
    given: {scripts: {a.py: "import subprocess\ndef run(cmd, cwd=None):\n    return subprocess.run(cmd, check=True)\nrun(['git', 'status'])\nrun('ls')\n"}}
    want: continue
  - command: python3 a.py
    given: {scripts: {a.py: "import subprocess\ndef run(cmd):\n    subprocess.run(cmd)\nrun(['rm', '-rf', '/srv'])\n"}}
    want: deny
  - command: python3 a.py
    given: {scripts: {a.py: "import subprocess\ndef run(cmd):\n    subprocess.run(cmd)\nrun('ls')\nlist(map(run, steps))\n"}}
    want: ask
