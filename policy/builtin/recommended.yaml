# The default policy: every pack but builtin/infra.
version: 1

use:
  - builtin/git
  - builtin/filesystem
  - builtin/secrets
  - builtin/network
  - builtin/self

params:
  # Services that may not be stopped without approval.
  defences: [ssh, sshd, firewalld, ufw, nftables, iptables, auditd, apparmor, fail2ban, rsyslog]

hooks:
  - name: recommended/machine
    event: pre_tool_use
    if: >-
      commands.exists(c, !c.dry_run && (c.is(["shutdown", "reboot", "halt", "poweroff", "killall5", "crontab -r", "iptables -F",
          "crontab -", "iptables --flush", "setenforce", "useradd", "userdel", "deluser", "usermod", "passwd", "chpasswd", "visudo",
          "systemctl poweroff", "systemctl reboot", "systemctl halt", "systemctl mask", "init 0", "init 6", "ufw disable",
          "nft flush", "csrutil disable", "insmod", "rmmod", "swapoff", "sysctl -w", "history -c"])
        || c.is(["systemctl stop", "systemctl disable"]) && c.operands.exists(o, o.split(".")[0] in params.defences)
        || c.is("kill") && !c.flag("0") && c.args.size() > 1 && c.args[c.args.size() - 1] in ["-1", "1"]))
    ask: This stops the machine, or changes its accounts, schedule or defences. Give the user the command to run.
    examples:
      match: [sudo shutdown -h now, kill -9 -1, crontab -r, systemctl stop auditd.service]
      no_match: [kill -9 4242, kill -0 1, crontab -l, systemctl stop nginx]

  - name: recommended/container-escape
    event: pre_tool_use
    if: >-
      commands.exists(c, c.is(["docker run", "docker container run", "podman run"])
        && (c.flag("privileged") || c.args.exists(a, a.matches("^(--volume=)?/:|(src|source)=/(,|$)"))))
    ask: This gives a container the whole machine. Mount only the directories that it needs.
    examples:
      match: ["docker run -v /:/host alpine sh", docker run --privileged alpine]
      no_match: ['docker run -v "$PWD":/app node npm test']
