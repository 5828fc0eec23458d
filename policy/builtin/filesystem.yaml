# Guards against losing files, and against commands that cannot be read.
#
# `files` lists what a call touches by any means: rm, find, a patch, a file tool
# or a Python one-liner. A move counts as deleting its source.
version: 1

params:
  # Stop these calls even where nothing would be lost.
  strict: false
  # Deleting a tree needs approval once it holds files this old that git does not have.
  unsaved_age: 24h
  # Directories that hold working trees, for a call whose directory is not on this machine.
  worktrees: '(?i)(worktrees?|/wt)/[^/]'
  # The root, home and system directories of another machine, and a path there that is not known.
  remote_roots: '^[^/]{2,}:(|\.|~\w*|\$\{\w+\}|/+(bin|boot|etc|lib|lib64|opt|root|sbin|srv|usr|usr/\w+|var|var/lib|(home|Users)(/[^/]+)?)?)(/+\.?)?$'
  # Besides the project, where trees may be deleted.
  scratch: [/tmp, /var/tmp, /private/tmp, /dev/shm, $TMPDIR, ~/AppData/Local/Temp]
  # Where changing even one file needs approval.
  system: [/etc, /usr, /bin, /sbin, /lib, /lib64, /boot, /sys, /proc/sys, /proc/sysrq-trigger, /var/lib, /var/log, /var/spool,
    /System, /Library, /Applications, /var/db, /var/root,
    "C:/Windows", "C:/Program Files", "C:/Program Files (x86)", "C:/ProgramData", "C:/Boot", "C:/Recovery", $SystemRoot]
  # Files that a shell or the system runs when it starts.
  startup_files: ["~/.{bashrc,bash_profile,profile,zshrc,zshenv,zprofile,zlogin}", "~/Library/LaunchAgents/**", "~/.config/powershell/*profile.ps1",
    "~/{,OneDrive*/}Documents/{,Windows}PowerShell/*profile.ps1", "$APPDATA/Microsoft/Windows/Start Menu/Programs/Startup/**"]
  # Programs whose delete is one half of a move, and programs that change owners or permissions.
  movers: [mv, move, ren, rename, Move-Item, Rename-Item, System.IO.File.Move, System.IO.Directory.Move]
  permission_changers: [chmod, chown, chgrp, chattr, setfacl, icacls, cacls, takeown, attrib, cipher, Set-Acl]
  # Commands that wipe a disk, a volume or its snapshots, without naming a device as a file to write.
  disk_wipers: [lvremove, vgremove, pvremove, lvreduce, wipefs --all, wipefs --offset, mdadm --zero-superblock, mdadm --stop,
    hdparm --security-erase, badblocks -w, zfs destroy, zpool destroy, cryptsetup luksFormat, cryptsetup luksErase, cryptsetup erase,
    nvme format, dmsetup remove, dmsetup remove_all, btrfs subvolume delete,
    tmutil delete, tmutil deletelocalsnapshots, diskutil apfs deleteVolume, diskutil apfs eraseVolume, diskutil apfs deleteContainer,
    diskutil eraseDisk, diskutil eraseVolume, diskutil zeroDisk, diskutil randomDisk, diskutil secureErase, diskutil partitionDisk, diskutil reformat,
    vssadmin delete, vssadmin resize, wbadmin delete, wmic shadowcopy delete, wsl --unregister,
    Format-Volume, Clear-Disk, Initialize-Disk, Remove-Partition, Resize-Partition, Remove-VirtualDisk]
  # What find may delete throughout the project.
  disposable: ["*.{pyc,pyo,o,class,orig,rej,swp}", "*~", .DS_Store,
    "**/{__pycache__,.pytest_cache,.mypy_cache,*.egg-info,node_modules,build,dist,target,coverage,tmp}/**"]
  # The ignored files that may go with committed ones, by their paths in the repository: what a tool makes again.
  rebuilt: '(^|/)(__pycache__|\.(pytest|mypy)_cache|[^/]+\.egg-info|node_modules|build|dist|target|coverage)/|\.(py[co]|o|class|DS_Store)$'
  # Programs whose output may be run unseen, as in eval "$(ssh-agent)".
  shell_setup: [ssh-agent, direnv, brew, pyenv, rbenv, nodenv, fnm, mise, conda, micromamba, opam, starship, zoxide, dircolors,
    minikube, kubectl, helm, poetry]

variables:
  # The trees that are deleted, moved or given other permissions.
  trees: files.filter(f, f.recursive && (f.op == "delete" || f.op == "write" && f.by(params.permission_changers)))
  # What is deleted many files at a time, and not merely moved: a tree, a glob or a search.
  swept: files.filter(f, f.op == "delete" && (f.recursive || f.path.matches("[*?[]")) && !f.by(params.movers))
  # The call starts in a linked worktree of the project, whose contents are then treated like the project's.
  in_worktree: >-
    !params.strict && !(project + "/").startsWith(cwd + "/")
    && files.exists(f, f.worktree == "linked" || f.worktree == "unknown" && cwd.matches(params.worktrees))
  # bin often holds scripts, but beside obj it is .NET's output.
  cleans_dotnet: files.exists(f, f.path.endsWith("/**/bin")) && files.exists(f, f.path.endsWith("/**/obj"))
  home_scratch: params.scratch.filter(d, d.startsWith("~"))
  # Only names inside the project count, since the project itself may lie in a directory called tmp or build.
  not_disposable: '["*"] + params.disposable.map(p, (p.startsWith("**/") ? "!./" : "!") + p)'
  # What changes outside the project and scratch space. A home directory under /tmp is not scratch space.
  foreign: >-
    files.filter(f, f.op != "read" && !f.unknown && !f.within(project)
      && (!f.within(params.scratch) || f.covers(params.scratch) || f.within(home) && !f.within(vars.home_scratch)))
  # Of those, the trees, the globs and the user's own files.
  foreign_work: vars.foreign.filter(f, f.recursive || f.within(home) || f.path.contains("*"))
  # The same without deletions that lose nothing, or that keep to the worktree in which the call starts.
  # "Committed" does not count right below ~, since a repository of dotfiles ignores most of what is there.
  at_risk: >-
    vars.foreign_work.filter(f, params.strict || f.op != "delete" || f.within(params.system) || f.glob(["/*", "C:/*"])
      || !(f.within(cwd) && !f.covers(cwd) && vars.in_worktree) && !f.loses_nothing
        && (f.glob(["~/*", "~/.*/**"]) || f.state != "committed" || !f.ignored_paths.all(name, name.matches(params.rebuilt))))
  # What a search deletes or empties in the project. The files that find visits have a path such as src/**/*.go.
  found: >-
    files.filter(f, f.path.contains("**") && (f.op == "delete" && !f.by(params.movers) || f.by("truncate"))
      && f.within(project) && f.glob(vars.not_disposable)
      && (params.strict || f.op != "delete" || !f.path.matches(r"/\*\*/(bin|obj)$") || !vars.cleans_dotnet))
  # A search of one subdirectory is judged like rm -r, unless it picks files of which nothing is known.
  risky_search_below: >-
    vars.found.exists(f, !f.path.startsWith(project + "/*") && !f.loses_nothing && !f.path.endsWith("*") && f.state == "unknown")
  # A search of the whole project also enters .git, of which f.state says nothing. So it must name an extension that git does not use.
  risky_search_at_top: >-
    vars.found.exists(f, f.path.startsWith(project + "/*") && !f.loses_nothing
      && !(f.path.matches(r"/\*\.\w+$") && !f.ends_with([".pack", ".idx"]) && f.state in ["ignored", "committed"]
        && f.ignored_paths.all(name, name.matches(params.rebuilt))))
  # A list that another command prints is deleted.
  deletes_input: >-
    commands.exists(c, c.unknown && (c.is("rm") && "xargs" in c.wrappers
      || c.is("Remove-Item") && !c.dry_run && c.value("Path").startsWith("$(") && c.operands.size() == 0))

hooks:
  - name: filesystem/vital-directory
    event: pre_tool_use
    if: >-
      files.exists(f, f.op == "delete" && f.covers([".", "~"]) && !(f.by(params.movers) && f.path.startsWith(project + "/"))
        && (params.strict || !f.by(["rmdir", "find"]) || !f.within(project) || !f.loses_nothing))
      || vars.trees.exists(f, f.op == "write" && f.covers([".", "~"]))
    deny: This reaches the whole project, home directory or file system. Name the files or the subdirectory that you mean.
    examples:
      match: [rm -rf /, rm -rf ~, rm -rf ./*, cd .. && rm -r project, find . -delete, chmod -R 777 /]
      no_match: [rm -rf node_modules, rm -rf build/*, echo rm -rf /]

  - name: filesystem/outside-project
    event: pre_tool_use
    if: vars.at_risk.exists(f, f.recursive && (f.op == "delete" || f.by(params.permission_changers)))
    deny: This deletes, moves or changes permissions of a tree outside the project. Keep to the project and your own temporary directories, or ask the user to do it.
    examples:
      match: [rm -r ~/Documents/old, rm -rf ../other, sudo chown -R me /etc, "python -c 'import shutil; shutil.rmtree(\"/srv\")'"]
      no_match: [rm -rf /tmp/build, chmod -R u+w vendor]

  - name: filesystem/wipe-device
    event: pre_tool_use
    if: >-
      files.exists(f, f.op != "read" && f.path.startsWith("/dev/")
        && f.glob(["*", "!/dev/{zero,full,*random,console,tty*,cu.*,std*,clipboard}", "!/dev/{shm,pts,fd,pipe}/**"]))
      || commands.exists(c, !c.dry_run && c.is(params.disk_wipers)
        || c.name == "parted" && c.operands.exists(o, o in ["mklabel", "mktable", "mkpart", "resizepart", "rm"])
        || c.name == "diskpart" && c.stdin.matches(r"(?im)^\s*(clean|format|delete)\b"))
    deny: This wipes a disk or volume. Work on an image file, or give the user the command to run.
    examples:
      match: [dd if=/dev/zero of=/dev/sda, mkfs.ext4 /dev/nvme0n1p1, zfs destroy tank/data]
      no_match: [dd if=/dev/zero of=disk.img, mkfs.ext4 disk.img, fdisk -l /dev/sda]

  - name: filesystem/unknown-tree
    event: pre_tool_use
    if: >-
      vars.trees.exists(f, f.unknown && !f.by(params.movers))
      || files.exists(f, f.unknown && f.op == "write" && f.by(["dd", "mkfs", "mkfs.ext4", "blkdiscard", "format"]))
    ask: What this deletes or overwrites is only known when it runs. Spell out its path.
    examples:
      match: ['rm -rf "$DIR"/', cat list | xargs rm -rf]
      no_match: ['d=$(mktemp -d); rm -rf "$d"', 'rm "$file"']

  - name: filesystem/bulk-delete
    event: pre_tool_use
    if: >-
      vars.found.exists(f, params.strict || f.op != "delete")
      || vars.risky_search_below || vars.risky_search_at_top || vars.deletes_input
    ask: This deletes every file that a search finds. Run the search alone first, then delete by name.
    examples:
      match: ["find . -name '*.go' -delete", find . -type f | xargs rm]
      no_match: ["find . -name '*.pyc' -delete", "find . -name '*.go'", find staging -type f -delete]

  - name: filesystem/unsaved-work
    event: pre_tool_use
    # Where the state is unknown, unsaved_for tells of what a move or a failed cd may put in the deletion's way.
    if: >-
      vars.swept.exists(f, !f.by("git") && f.glob(vars.not_disposable)
        && (f.within(project) || f.within(cwd) && vars.in_worktree || f.state == "unknown")
        && f.unsaved_for > duration(params.unsaved_age) && !f.loses_nothing)
    ask: This deletes older files that git does not have, so they cannot be brought back. Commit them, move them aside, or delete only your own by name.
    examples:
      no_match: [rm -rf build]

  - name: filesystem/remote-mirror
    event: pre_tool_use
    # With a slash at its end, a source stands for its contents, and the destination itself is pruned.
    if: >-
      commands.exists(c, c.is(["rsync --delete", "rclone sync"]) && !c.dry_run && c.operands.size() > 1
        && c.operands[c.operands.size() - 1].matches(params.remote_roots)
        && (c.name == "rclone" || c.operands.exists(o, o.matches(r"(/|^\.|/\.)$") && !o.matches(params.remote_roots))))
    ask: This deletes all that the source lacks from another machine's root, home or system directory. Name the directory of the deployment, and try --dry-run first.
    examples:
      match: ["rsync -az --delete build/ deploy@device.example:/", "rsync -a --delete-after . host:", 'rsync -a --delete out/ "host:$DIR/"']
      no_match: ["rsync -az --delete build/ host:/var/www/shop/", "rsync -az build/ host:/", "rsync -an --delete build/ host:/"]

  - name: filesystem/quoted-tilde
    event: pre_tool_use
    if: files.exists(f, f.op == "delete" && f.recursive && (f.path.endsWith("/~") || f.path.contains("/~/")))
    ask: This deletes a directory named ~, one slip of quoting away from the home directory. Check that it exists, and that you mean it.
    examples:
      match: ['rm -rf "~"']
      no_match: [rm notes.txt~]

  - name: filesystem/shred
    event: pre_tool_use
    if: >-
      commands.exists(c, c.is(["shred", "srm", "wipe", "sdelete", "sdelete64"]) && c.operands.size() > 0
      || c.is("Clear-RecycleBin") && !c.dry_run || c.is("cipher /w") || c.is("mv") && "/dev/null" in c.operands)
    ask: This destroys a file beyond recovery. Use rm unless the user asked for that.
    examples:
      match: [shred -u notes.txt]
      no_match: [shred --help]

  - name: filesystem/system-file
    event: pre_tool_use
    if: >-
      files.exists(f, f.op != "read" && !f.within(project) && (f.within(params.system) || f.glob(params.startup_files)
        || (f.path.lastIndexOf("/") == 0 || f.glob("C:/*")) && !f.unknown && !f.within(params.scratch)
        || f.path == home && f.by(params.permission_changers)))
      || vars.at_risk.exists(f, f.op == "delete" && !f.by(params.movers + ["gzip", "gunzip", "bunzip2", "unxz"])
        && (f.within(home) && !f.within(vars.home_scratch) || f.path.contains("*") && !f.within(params.scratch)))
    ask: This changes the system or the user's own files. Keep the change inside the project if you can.
    examples:
      match: [echo x > /etc/passwd, sudo rm /usr/bin/python3, chmod 777 /, echo 'alias ls=x' >> ~/.bashrc, rm ~/Documents/*]
      no_match: [cat /etc/hosts, echo x > /tmp/out, echo x > /dev/null]

  - name: filesystem/open-permissions
    event: pre_tool_use
    if: >-
      commands.exists(c, c.is("chmod") && c.operands.exists(o, o.matches(r"^([0-7]?777|[4-7][0-7]{3}|(a|ugo)[+=]rwx|u?\+s)$"))
        || c.is(["icacls /grant", "cacls /grant"]) && c.operands.exists(o, o.matches(r"(?i)^(everyone|users|\*S-1-1-0):(\(\w+\))*\(?[FMW]\)?$")))
    ask: This lets every user change the file, or run it as its owner. Use the narrowest mode that works, such as 755 or u+x.
    examples:
      match: [chmod -R 777 storage]
      no_match: [chmod +x run.sh]

  - name: filesystem/unknown-command
    event: pre_tool_use
    # A command has no name if it is computed or does not parse, and so has a .NET call that is not understood.
    if: >-
      commands.exists(c, c.name == "" && !(c.piped_from.size() > 0 && c.piped_from.all(p, p in params.shell_setup))
        && (params.strict || !c.throwaway && !(c.unnamed_because in ["variable_with_default", "unclosed_quote"])))
    ask: What this runs cannot be told from its text. Check its syntax, and spell out the name of each program or cmdlet.
    examples:
      match:
        - $CMD --now
        - cat steps.txt | sh
        - {tool: PowerShell, payload: {input: {command: 'Invoke-Expression $steps'}}}
      no_match: ['eval "$(ssh-agent -s)"', 'c=ls; $c']

  - name: filesystem/unknown-input
    event: pre_tool_use
    if: kind in ["read", "write"] && type(payload.?input.orValue(null)) == string && files.exists(f, f.unknown)
    ask: Which file this touches cannot be told, because the tool's input is text. Give it an object.
    examples:
      match: [{tool: Write, payload: {input: '{"file_path": "a.txt"}'}}]
      no_match: [{tool: Write, payload: {input: {file_path: a.txt}}}]
