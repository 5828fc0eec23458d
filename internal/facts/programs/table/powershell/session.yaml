# Cmdlets that run code, change the session or the machine, or use the network.
cmdlets:
  Invoke-Expression:
    aliases: [iex]
    positions: [Command]
    values: [Command]

  Invoke-Command:
    aliases: [icm]
    positions: [ScriptBlock]
    flags: [UseSSL, AsJob, NoNewScope, AllowRedirection, EnableNetworkAccess, RunAsAdministrator, SSHTransport, RemoteDebug]
    values: [Session, Credential, Port, ConfigurationName, ApplicationName, ThrottleLimit, SessionName, JobName, SessionOption, Authentication,
      UserName, Subsystem, ConnectingTimeout, SSHConnection, Options, InputObject, VMName, ContainerId, CertificateThumbprint]
    options:
      ComputerName: {value: host, aliases: [Cn]}
      ConnectionUri: {value: url, aliases: [URI, CU]}
      InDisconnectedSession: {aliases: [Disconnected]}
      HideComputerName: {aliases: [HCN]}
      ScriptBlock: {value: code, aliases: [Command]}
      FilePath: {value: text, aliases: [PSPath]}
      HostName: {value: host}
      KeyFilePath: {value: text, aliases: [IdentityFilePath]}
      ArgumentList: {value: text, aliases: [Args]}
      VMId: {value: text, aliases: [VMGuid]}

  Start-Job:
    aliases: [sajb]
    positions: [ScriptBlock, InitializationScript]
    flags: [RunAs32]
    values: [DefinitionName, DefinitionPath, Type, Name, Credential, FilePath, Authentication, WorkingDirectory, PSVersion, InputObject,
      ConnectingTimeout, Options]
    options:
      ScriptBlock: {value: code, aliases: [Command]}
      LiteralPath: {value: text, aliases: [PSPath, LP], asked_as: [FilePath]}
      InitializationScript: {value: code}
      ArgumentList: {value: text, aliases: [Args]}

  Start-ThreadJob:
    positions: [ScriptBlock]
    values: [FilePath, Name, InputObject, ArgumentList, ThrottleLimit, StreamingHost]
    options:
      ScriptBlock: {value: code}
      InitializationScript: {value: code}

  Measure-Command:
    positions: [Expression]
    values: [InputObject]
    options:
      Expression: {value: code}

  Start-Process:
    aliases: [saps]
    windows_aliases: [start]
    positions: [FilePath, ArgumentList]
    flags: [PassThru, Wait, UseNewEnvironment]
    values: [WorkingDirectory, Verb, WindowStyle, Environment]
    options:
      FilePath: {value: text, aliases: [PSPath, Path]}
      ArgumentList: {value: text, aliases: [Args]}
      Credential: {value: text, aliases: [RunAs]}
      LoadUserProfile: {aliases: [Lup]}
      NoNewWindow: {aliases: [nnw]}
      RedirectStandardError: {value: write, aliases: [RSE]}
      RedirectStandardInput: {value: read, aliases: [RSI]}
      RedirectStandardOutput: {value: write, aliases: [RSO]}
      WhatIf: {aliases: [wi], effect: dry_run}
      Confirm: {aliases: [cf]}

  Invoke-Item:
    aliases: [ii]
    input: Path
    positions: [Path]
    values: [Path, Filter, Include, Exclude, Credential]
    options:
      LiteralPath: {value: text, aliases: [PSPath, LP], asked_as: [Path]}
      WhatIf: {aliases: [wi], effect: dry_run}
      Confirm: {aliases: [cf]}

  Import-Module:
    aliases: [ipmo]
    positions: [Name]
    flags: [Global, Force, SkipEditionCheck, PassThru, AsCustomObject, DisableNameChecking]
    values: [Prefix, Name, FullyQualifiedName, Assembly, Function, Cmdlet, Variable, Alias, MaximumVersion, RequiredVersion, ModuleInfo, Scope,
      PSSession, CimSession, CimResourceUri, CimNamespace]
    options:
      MinimumVersion: {value: text, aliases: [Version]}
      ArgumentList: {value: text, aliases: [Args]}
      NoClobber: {aliases: [NoOverwrite]}
      UseWindowsPowerShell: {aliases: [UseWinPS]}

  New-Object:
    positions: [TypeName, ArgumentList]
    flags: [Strict]
    values: [ComObject, TypeName, Property]
    options:
      ArgumentList: {value: text, aliases: [Args]}

  Get-Command:
    aliases: [gcm]
    positions: [Name, ArgumentList...]
    flags: [Syntax, ShowCommandInfo, All, ListImported, UseFuzzyMatching, UseAbbreviationExpansion]
    values: [Name, Verb, Noun, ExcludeModule, FullyQualifiedModule, TotalCount, ParameterName, ParameterType, FuzzyMinimumDistance]
    options:
      Module: {value: text, aliases: [PSSnapin]}
      CommandType: {value: text, aliases: [Type]}
      ArgumentList: {value: text, aliases: [Args]}

  Set-Alias:
    aliases: [sal]
    traits: [no_output]
    positions: [Name, Value]
    flags: [PassThru, Force]
    values: [Name, Value, Description, Option, Scope]
    options:
      WhatIf: {aliases: [wi], effect: dry_run}
      Confirm: {aliases: [cf]}

  New-Alias:
    aliases: [nal]
    traits: [no_output]
    positions: [Name, Value]
    flags: [PassThru, Force]
    values: [Name, Value, Description, Option, Scope]
    options:
      WhatIf: {aliases: [wi], effect: dry_run}
      Confirm: {aliases: [cf]}

  Get-Variable:
    aliases: [gv]
    positions: [Name]
    flags: [ValueOnly]
    values: [Name, Include, Exclude, Scope]

  Set-Variable:
    aliases: [set, sv]
    positions: [Name, Value]
    flags: [Force, PassThru, Append]
    values: [Name, Value, Include, Exclude, Description, Option, Visibility, Scope]
    options:
      WhatIf: {aliases: [wi], effect: dry_run}
      Confirm: {aliases: [cf]}

  New-Variable:
    aliases: [nv]
    positions: [Name, Value]
    flags: [Force, PassThru]
    values: [Name, Value, Description, Option, Visibility, Scope]
    options:
      WhatIf: {aliases: [wi], effect: dry_run}
      Confirm: {aliases: [cf]}

  Clear-Variable:
    aliases: [clv]
    positions: [Name]
    flags: [Force, PassThru]
    values: [Name, Include, Exclude, Scope]
    options:
      WhatIf: {aliases: [wi], effect: dry_run}
      Confirm: {aliases: [cf]}

  Remove-Variable:
    aliases: [rv]
    positions: [Name]
    flags: [Force]
    values: [Name, Include, Exclude, Scope]
    options:
      WhatIf: {aliases: [wi], effect: dry_run}
      Confirm: {aliases: [cf]}

  Invoke-WebRequest:
    aliases: [iwr]
    version_5_aliases: [curl, wget]
    traits: [foreign_output]
    positions: [Uri]
    flags: [UseBasicParsing, AllowUnencryptedAuthentication, UseDefaultCredentials, SkipCertificateCheck, DisableKeepAlive, SkipHeaderValidation,
      AllowInsecureRedirect, PreserveAuthorizationOnRedirect, PreserveHttpMethodOnRedirect, NoProxy, ProxyUseDefaultCredentials, PassThru, Resume,
      SkipHttpErrorCheck]
    values: [HttpVersion, WebSession, Authentication, Credential, CertificateThumbprint, Certificate, SslProtocol, Token, UserAgent,
      OperationTimeoutSeconds, Headers, MaximumRedirection, MaximumRetryCount, RetryIntervalSec, Method, UnixSocket, ProxyCredential, Body, Form,
      ContentType, TransferEncoding]
    options:
      Uri: {value: url}
      SessionVariable: {value: text, aliases: [SV]}
      ConnectionTimeoutSeconds: {value: text, aliases: [TimeoutSec]}
      CustomMethod: {value: text, aliases: [CM]}
      Proxy: {value: url}
      InFile: {value: read}
      OutFile: {value: write}

  Invoke-RestMethod:
    aliases: [irm]
    traits: [foreign_output]
    positions: [Uri]
    flags: [UseBasicParsing, AllowUnencryptedAuthentication, UseDefaultCredentials, SkipCertificateCheck, DisableKeepAlive, SkipHeaderValidation,
      AllowInsecureRedirect, PreserveAuthorizationOnRedirect, PreserveHttpMethodOnRedirect, NoProxy, ProxyUseDefaultCredentials, PassThru, Resume,
      SkipHttpErrorCheck]
    values: [StatusCodeVariable, HttpVersion, WebSession, Authentication, Credential, CertificateThumbprint, Certificate, SslProtocol, Token,
      UserAgent, OperationTimeoutSeconds, Headers, MaximumRedirection, MaximumRetryCount, RetryIntervalSec, Method, UnixSocket, ProxyCredential, Body,
      Form, ContentType, TransferEncoding]
    options:
      FollowRelLink: {aliases: [FL]}
      MaximumFollowRelLink: {value: text, aliases: [ML]}
      ResponseHeadersVariable: {value: text, aliases: [RHV]}
      Uri: {value: url}
      SessionVariable: {value: text, aliases: [SV]}
      ConnectionTimeoutSeconds: {value: text, aliases: [TimeoutSec]}
      CustomMethod: {value: text, aliases: [CM]}
      Proxy: {value: url}
      InFile: {value: read}
      OutFile: {value: write}

  Send-MailMessage:
    input: Attachments
    positions: [To, Subject, Body, SmtpServer]
    flags: [UseSsl]
    values: [Bcc, Body, Cc, From, Priority, ReplyTo, To, Credential, Port]
    options:
      Attachments: {value: read, aliases: [PsPath]}
      BodyAsHtml: {aliases: [BAH]}
      Encoding: {value: text, aliases: [BE]}
      DeliveryNotificationOption: {value: text, aliases: [DNO]}
      SmtpServer: {value: host, aliases: [ComputerName]}
      Subject: {value: text, aliases: [sub]}

  Test-Connection:
    positions: [TargetName]
    flags: [Ping, IPv4, IPv6, ResolveDestination, DontFragment, Quiet, Traceroute, Detailed]
    values: [Source, Count, Delay, TimeoutSeconds, TcpPort]
    options:
      MaxHops: {value: text, aliases: [Ttl, TimeToLive, Hops]}
      BufferSize: {value: text, aliases: [Size, Bytes, BS]}
      Repeat: {aliases: [Continuous]}
      TargetName: {value: host, aliases: [ComputerName]}
      MtuSize: {aliases: [MtuSizeDetect]}

  New-PSSession:
    aliases: [nsn]
    positions: [ComputerName]
    flags: [EnableNetworkAccess, UseWindowsPowerShell, RunAsAdministrator, UseSSL, AllowRedirection, SSHTransport]
    values: [Credential, Session, Name, ConfigurationName, VMName, ContainerId, Port, ApplicationName, ThrottleLimit, SessionOption, Authentication,
      CertificateThumbprint, UserName, Subsystem, ConnectingTimeout, SSHConnection, Options]
    options:
      ComputerName: {value: host, aliases: [Cn]}
      VMId: {value: text, aliases: [VMGuid]}
      ConnectionUri: {value: url, aliases: [URI, CU]}
      HostName: {value: host}
      KeyFilePath: {value: text, aliases: [IdentityFilePath]}

  Enter-PSSession:
    aliases: [etsn]
    positions: [ComputerName]
    flags: [EnableNetworkAccess, RunAsAdministrator, UseSSL, AllowRedirection, SSHTransport]
    values: [Options, Session, InstanceId, Id, Name, VMName, Credential, ContainerId, ConfigurationName, Port, ApplicationName, SessionOption,
      Authentication, CertificateThumbprint, UserName, Subsystem, ConnectingTimeout]
    options:
      HostName: {value: host}
      ComputerName: {value: host, aliases: [Cn]}
      ConnectionUri: {value: url, aliases: [URI, CU]}
      VMId: {value: text, aliases: [VMGuid]}
      KeyFilePath: {value: text, aliases: [IdentityFilePath]}

  Get-Process:
    aliases: [gps]
    windows_aliases: [ps]
    positions: [Name]
    flags: [IncludeUserName, Module]
    values: [InputObject]
    options:
      Name: {value: text, aliases: [ProcessName]}
      Id: {value: text, aliases: [PID]}
      FileVersionInfo: {aliases: [FV, FVI]}

  Stop-Process:
    aliases: [spps]
    windows_aliases: [kill]
    positions: [Id]
    flags: [PassThru, Force]
    values: [Id, InputObject]
    options:
      Name: {value: text, aliases: [ProcessName]}
      WhatIf: {aliases: [wi], effect: dry_run}
      Confirm: {aliases: [cf]}

  Stop-Computer:
    options:
      WhatIf: {aliases: [wi], effect: dry_run}
      Confirm: {aliases: [cf]}

  Restart-Computer:
    options:
      WhatIf: {aliases: [wi], effect: dry_run}
      Confirm: {aliases: [cf]}

  Set-ExecutionPolicy:
    positions: [ExecutionPolicy, Scope]
    flags: [Force]
    values: [ExecutionPolicy, Scope]
    options:
      WhatIf: {aliases: [wi], effect: dry_run}
      Confirm: {aliases: [cf]}

  Clear-History:
    aliases: [clhy]
    positions: [Id, Count]
    flags: [Newest]
    values: [Id, CommandLine, Count]
    options:
      WhatIf: {aliases: [wi], effect: dry_run}
      Confirm: {aliases: [cf]}

  Install-PSResource:
    aliases: [isres]
    positions: [Name]
    flags: [TrustRepository, Reinstall, Quiet, AcceptLicense, NoClobber, SkipDependencyCheck, AuthenticodeCheck, PassThru]
    values: [Name, Version, Repository, Credential, Scope, TemporaryPath, RequiredResourceFile, RequiredResource]
    options:
      Prerelease: {aliases: [IsPrerelease]}
      InputObject: {value: text, aliases: [ParentResource]}
      WhatIf: {aliases: [wi], effect: dry_run}
      Confirm: {aliases: [cf]}

  # These run code that cannot be read, or change what later names and paths mean.
  Add-Type: {behavior: unreadable, positions: [TypeDefinition], values: [TypeDefinition, AssemblyName]}
  Invoke-History: {aliases: [ihy, r], behavior: unreadable}
  Import-Alias: {aliases: [ipal], behavior: unreadable}
  Import-PSSession: {behavior: unreadable}
  New-PSDrive: {aliases: [ndr], windows_aliases: [mount], behavior: unreadable}
  Switch-Process: {behavior: unreadable}
  Trace-Command: {behavior: unreadable}
  Update-TypeData: {behavior: unreadable}
  Update-FormatData: {behavior: unreadable}

  Install-Module:
    positions: [Name]
    flags: [Force, AllowClobber, SkipPublisherCheck, AllowPrerelease, AcceptLicense, PassThru]
    values: [Name, MinimumVersion, MaximumVersion, RequiredVersion, Repository, Scope]
    options:
      WhatIf: {aliases: [wi], effect: dry_run}

  # Not a cmdlet: the parameters that every cmdlet has.
  CommonParameters:
    options:
      Verbose: {aliases: [vb]}
      Debug: {aliases: [db]}
      ErrorAction: {value: text, aliases: [ea]}
      WarningAction: {value: text, aliases: [wa]}
      InformationAction: {value: text, aliases: [infa]}
      ProgressAction: {value: text, aliases: [proga]}
      OutBuffer: {value: text, aliases: [ob]}
      ErrorVariable: {value: text, aliases: [ev], asked_as: [Variable], read_only: false}
      WarningVariable: {value: text, aliases: [wv], asked_as: [Variable], read_only: false}
      InformationVariable: {value: text, aliases: [iv], asked_as: [Variable], read_only: false}
      OutVariable: {value: text, aliases: [ov], asked_as: [Variable], read_only: false}
      PipelineVariable: {value: text, aliases: [pv], asked_as: [Variable], read_only: false}
