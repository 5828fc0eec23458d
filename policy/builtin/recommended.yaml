# The default policy: every pack but builtin/infra.
version: 1

use:
  - builtin/git
  - builtin/filesystem
  - builtin/secrets
  - builtin/network
  - builtin/self

hooks:
  - name: recommended/machine
    event: pre_tool_use
    if: >-
      commands.exists(c, !c.dry_run && (c.is(["shutdown", "reboot", "halt", "poweroff", "killall5", "crontab -r", "iptables -F",
        "iptables --flush", "setenforce", "userdel", "deluser", "usermod", "passwd", "chpasswd", "visudo"])
        || c.is("kill") && c.args.size() > 1 && c.args[c.args.size() - 1] in ["-1", "1"]))
      || commands.exists(c, !c.dry_run && c.is(["systemctl poweroff", "systemctl reboot", "systemctl halt", "systemctl mask",
        "init 0", "init 6", "ufw disable", "nft flush", "csrutil disable"]))
    ask: This stops the machine, or changes its accounts, schedule or defences. Give the user the command to run.
    examples:
      match: [sudo shutdown -h now, kill -9 -1, crontab -r]
      no_match: [kill -9 4242, crontab -l, systemctl status nginx]
