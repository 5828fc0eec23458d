# Cmdlets that only Windows has. Most list few parameters: an entry gives a rule one spelling of the name, and -WhatIf.
cmdlets:
  Format-Volume: &changes
    options:
      WhatIf: {aliases: [wi], effect: dry_run}
      Confirm: {aliases: [cf]}
  Clear-Disk: *changes
  Initialize-Disk: *changes
  Remove-Partition: *changes
  Resize-Partition: *changes
  Remove-VirtualDisk: *changes
  Disable-BitLocker: *changes
  Clear-RecycleBin: *changes
  Clear-EventLog: *changes
  Remove-EventLog: *changes
  Set-MpPreference: *changes
  Add-MpPreference: *changes
  Remove-MpPreference: *changes
  Set-NetFirewallProfile: *changes
  Disable-NetFirewallRule: *changes
  Remove-NetFirewallRule: *changes
  New-NetFirewallRule: *changes
  New-LocalUser: *changes
  Set-LocalUser: *changes
  Remove-LocalUser: *changes
  Enable-LocalUser: *changes
  Disable-LocalUser: *changes
  Add-LocalGroupMember: *changes
  Register-ScheduledTask: *changes
  Unregister-ScheduledTask: *changes
  New-Service: *changes
  Disable-ComputerRestore: *changes

  Stop-Service: &service
    aliases: [spsv]
    positions: [Name]
    flags: [Force, PassThru, NoWait]
    values: [DisplayName, StartupType, Status]
    options:
      Name: {value: text, aliases: [ServiceName]}
      WhatIf: {aliases: [wi], effect: dry_run}
      Confirm: {aliases: [cf]}
  Set-Service: {<<: *service, aliases: []}
  Remove-Service: {<<: *service, aliases: []}

  Set-Acl:
    input: Path
    positions: [Path, AclObject]
    values: [AclObject, Filter, Include, Exclude]
    options:
      Path: {value: write}
      LiteralPath: {value: write, aliases: [PSPath], asked_as: [Path]}
      WhatIf: {aliases: [wi], effect: dry_run}

  Start-BitsTransfer:
    traits: [foreign_output]
    positions: [Source, Destination]
    flags: [Asynchronous, Suspended]
    values: [TransferType, Priority, DisplayName, Description, Credential]
    options:
      Source: {value: url}
      Destination: {value: write, asked_as: [OutFile]}
      WhatIf: {aliases: [wi], effect: dry_run}

  Test-NetConnection:
    aliases: [tnc]
    positions: [ComputerName]
    flags: [TraceRoute]
    values: [Port, CommonTCPPort, InformationLevel, Hops]
    options:
      ComputerName: {value: host, aliases: [RemoteAddress, cn]}

  Resolve-DnsName:
    positions: [Name, Type]
    values: [Type]
    options:
      Name: {value: host}
      Server: {value: host}

  # These call any method of the system, such as one that starts a process or deletes a backup.
  Invoke-CimMethod: {aliases: [icim], behavior: unreadable}
  Invoke-WmiMethod: {aliases: [iwmi], behavior: unreadable}
  Remove-CimInstance: {aliases: [rcim], behavior: unreadable}
  Remove-WmiObject: {aliases: [rwmi], behavior: unreadable}
