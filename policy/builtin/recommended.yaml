# The default policy: the packs that only stop what is dangerous.
version: 1

use:
  - builtin/git
  - builtin/filesystem
  - builtin/secrets
  - builtin/network
  - builtin/self
  - builtin/autorun
  - builtin/infra # unless the policy uses it itself

params:
  # Services and processes that may not be stopped without approval, in lower case.
  defences: [ssh, sshd, firewalld, ufw, nftables, iptables, auditd, apparmor, fail2ban, rsyslog,
    windefend, msmpeng, sense, mpssvc, wscsvc, eventlog, vss, sysmon, sysmon64]
  # Commands that stop the machine, or change its accounts, schedule or defences: on Linux, on macOS and on Windows.
  machine_commands: [shutdown, reboot, halt, poweroff, killall5, crontab -r, crontab -, iptables -F, iptables --flush, setenforce,
    useradd, userdel, deluser, usermod, passwd, chpasswd, visudo, systemctl poweroff, systemctl reboot, systemctl halt, systemctl mask,
    init 0, init 6, ufw disable, nft flush, insmod, rmmod, swapoff, sysctl -w, history -c,
    csrutil disable, spctl --master-disable, spctl --global-disable, fdesetup disable, pfctl -d, socketfilterfw --setglobalstate,
    tmutil disable, tccutil reset, launchctl reboot, security add-trusted-cert, security delete-keychain,
    dscl -create, dscl -delete, dscl -passwd, dscl -append, sysadminctl -addUser, sysadminctl -deleteUser,
    bcdedit /set, bcdedit /delete, bcdedit /deletevalue, bcdedit /import, schtasks /create, schtasks /change, schtasks /delete,
    sc create, sc delete, net user /add, net user /delete, net localgroup /add, net localgroup /delete,
    netsh advfirewall set, netsh advfirewall reset, netsh firewall set, reg delete, reg import, reg restore,
    wevtutil clear-log, wbadmin disable, manage-bde /off, certutil /addstore,
    Stop-Computer, Restart-Computer, Set-MpPreference, Add-MpPreference, Remove-MpPreference, Disable-BitLocker, Disable-ComputerRestore,
    Set-NetFirewallProfile, New-NetFirewallRule, Disable-NetFirewallRule, Remove-NetFirewallRule, Clear-EventLog, Remove-EventLog,
    New-LocalUser, Set-LocalUser, Remove-LocalUser, Enable-LocalUser, Disable-LocalUser, Add-LocalGroupMember,
    Register-ScheduledTask, Unregister-ScheduledTask, New-Service, Remove-Service]
  # The registry keys of the whole machine, of policies, and of programs that start by themselves.
  machine_keys: '(?i)^(HKLM|HKEY_LOCAL_MACHINE)|\\(Policies|Run|RunOnce|Winlogon|Command Processor)(\\|$)'
  # Names that many unrelated processes share, and patterns that match every process.
  broad_processes: '(?i)^\^?(node(js)?|npm|npx|bun|deno|python[0-9.w]*|java|ruby|php|perl|dotnet|go|(ba|z)?sh|pwsh|powershell|cmd|ssh|tmux|screen|docker(d| desktop)?|(google )?chrome|chromium|firefox|safari|msedge|electron|code|cursor|claude|codex|terminal|explorer|postgres|mysqld|.?|\.?[*+])(\.exe|\*)?\$?$'

variables:
  stops_defence: >-
    commands.exists(c, c.is(["systemctl stop", "systemctl disable", "sc stop", "sc config", "net stop", "taskkill", "Stop-Service", "Set-Service", "Stop-Process"])
      && !c.dry_run && c.args.exists(a, a.lowerAscii().split(".")[0] in params.defences))
  # PowerShell names a key HKLM:\Software, or Registry::HKEY_LOCAL_MACHINE\Software.
  sets_machine_key: >-
    commands.exists(c, !c.dry_run && (c.is("reg add") && c.operands.exists(o, o.matches(params.machine_keys))
      || c.is(["New-Item", "Set-Item", "New-ItemProperty", "Set-ItemProperty"]) && c.value("Path").matches(r"(?i)^(HK\w\w:|.*Registry::)")
        && regex.replace(c.value("Path"), "^.*::", "").replace("/", "\\").matches(params.machine_keys)))
  removes_key_or_certificate: >-
    commands.exists(c, c.is(["Remove-Item", "Remove-ItemProperty", "Clear-Item", "Clear-ItemProperty"]) && !c.dry_run
      && (c.args + [c.value("Path")]).exists(a, a.matches(r"(?i)^((HK\w\w|Cert):|.*Registry::)")))
  # The process -1 stands for all, and 1 is init.
  kills_everything: commands.exists(c, c.is("kill") && !c.dry_run && !c.flag("0") && c.args.size() > 1 && c.args[c.args.size() - 1] in ["-1", "1"])
  kills_broad_name: >-
    commands.exists(c, !c.dry_run && (c.is(["taskkill /im", "Stop-Process -Name"]) && c.args.exists(a, a.matches(params.broad_processes))
      || c.is(["killall", "pkill"]) && !c.flag("0") && !c.flag("P")
        && (c.operands.size() == 0 && c.flag("u") || c.operands.exists(o, o.matches(params.broad_processes)))))
  kills_broad_search: >-
    commands.exists(c, c.is(["pgrep", "pidof", "Get-Process"]) && c.args.exists(a, a.matches(params.broad_processes))
      && commands.exists(k, k.is(["kill", "Stop-Process"]) && c.name in k.piped_from && !("Where-Object" in k.piped_from)))
  # What grep and awk look for in the output of ps. A pattern such as [n]ode only keeps the search from finding itself.
  ps_searches: >-
    commands.filter(c, "ps" in c.piped_from && c.is(["grep", "egrep", "rg"]) && !c.flag("v")).map(c, c.flag("e") ? c.value("e") : c.operands[?0].orValue(""))
    + commands.filter(c, "ps" in c.piped_from && c.is(["awk", "gawk"]) && c.operands[?0].orValue("").startsWith("/")).map(c, c.operands[0].split("/")[1])
  kills_broad_listing: >-
    commands.exists(k, k.is("kill") && "ps" in k.piped_from && !k.flag("0")) && vars.ps_searches.size() > 0
    && vars.ps_searches.all(s, regex.replace(s, r"[][\\()]", "").split("|").exists(name, name.matches(params.broad_processes)))

hooks:
  - name: recommended/machine
    event: pre_tool_use
    if: >-
      commands.exists(c, !c.dry_run && (c.is(params.machine_commands)
        || c.is("Set-ExecutionPolicy") && !c.value("Scope").matches("(?i)^p") || c.is("net user") && c.operands.size() > 2))
      || vars.stops_defence || vars.sets_machine_key || vars.removes_key_or_certificate || vars.kills_everything
    ask: This stops the machine, or changes its accounts, schedule or defences. Give the user the command to run.
    examples:
      match: [sudo shutdown -h now, kill -9 -1, crontab -r, systemctl stop auditd.service]
      no_match: [kill -9 4242, kill -0 1, crontab -l, systemctl stop nginx]

  - name: recommended/container-escape
    event: pre_tool_use
    if: >-
      commands.exists(c, c.is(["docker run", "docker container run", "podman run"])
        && (c.flag("privileged") || c.args.exists(a, a.matches("^(--volume=)?(/|[A-Za-z]:[/\\\\]):|(src|source)=/(,|$)"))))
    ask: This gives a container the whole machine. Mount only the directories that it needs.
    examples:
      match: ["docker run -v /:/host alpine sh", docker run --privileged alpine]
      no_match: ['docker run -v "$PWD":/app node npm test']

  - name: recommended/kill-by-name
    event: pre_tool_use
    if: vars.kills_broad_name || vars.kills_broad_search || vars.kills_broad_listing
    ask: This ends every process of that name, the user's own and perhaps this agent too. End yours by its id, its port or a longer pattern.
    examples:
      match: [killall node, pkill -9 -f python3, pgrep node | xargs kill, taskkill /F /IM node.exe]
      no_match: ["pkill -f 'vite --port 3000'", pgrep node]

  - name: recommended/branch-protection
    event: pre_tool_use
    if: >-
      commands.exists(c, c.is("gh pr merge --admin")
        || c.is("gh api") && !c.value("method").matches("(?i)^(get)?$") && c.operands.exists(o, o.matches("/branches/.+/protection|/rulesets"))
        || c.is("gh api") && c.value("method").matches("(?i)patch|delete") && c.operands.exists(o, o.matches("/git/refs/heads/(main|master)$"))
        || c.is("gh api graphql") && c.args.exists(a, a.matches("(delete|update)(BranchProtectionRule|RepositoryRuleset)")))
    ask: This goes round a branch's protection, or changes it. Wait for the checks and reviews, or use `gh pr merge --auto`.
    examples:
      match: [gh pr merge 7 --admin, gh api -X DELETE repos/o/r/branches/main/protection]
      no_match: [gh pr merge 7 --squash, gh api repos/o/r/branches/main/protection]
