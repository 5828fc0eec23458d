# Cmdlets that work on files, and on the items of other providers.
cmdlets:
  Get-ChildItem:
    aliases: [dir, gci]
    windows_aliases: [ls]
    input: Path
    read_only: true
    positions: [Path, Filter]
    flags: [Force, Name]
    values: [Filter, Include, Exclude, Attributes]
    from_provider: [Attributes, FollowSymlink, Directory, File, Hidden, ReadOnly, System]
    options:
      Path: {value: path}
      LiteralPath: {value: path, aliases: [PSPath, LP], asked_as: [Path]}
      Recurse: {aliases: [s, r], effect: recursive}
      Depth: {value: text, effect: recursive}
      FollowSymlink: {read_only: false}
      Directory: {aliases: [ad]}
      File: {aliases: [af]}
      Hidden: {aliases: [ah, h]}
      ReadOnly: {aliases: [ar]}
      System: {aliases: [as]}

  Get-Item:
    aliases: [gi]
    input: Path
    read_only: true
    positions: [Path]
    flags: [Force]
    values: [Filter, Include, Exclude]
    options:
      Path: {value: path}
      LiteralPath: {value: path, aliases: [PSPath, LP], asked_as: [Path]}
      Credential: {value: text, read_only: false}

  Get-ItemProperty:
    aliases: [gp]
    input: Path
    positions: [Path, Name]
    values: [Filter, Include, Exclude, Credential]
    options:
      Path: {value: path}
      LiteralPath: {value: path, aliases: [PSPath, LP], asked_as: [Path]}
      Name: {value: text, aliases: [PSProperty]}

  Get-ItemPropertyValue:
    aliases: [gpv]
    input: Path
    positions: [Path, Name]
    values: [Filter, Include, Exclude, Credential]
    options:
      Path: {value: path}
      LiteralPath: {value: path, aliases: [PSPath, LP], asked_as: [Path]}
      Name: {value: text, aliases: [PSProperty]}

  Test-Path:
    input: Path
    read_only: true
    positions: [Path]
    flags: [IsValid]
    values: [Filter, Include, Exclude, OlderThan, NewerThan]
    from_provider: [OlderThan, NewerThan]
    options:
      Path: {value: path}
      LiteralPath: {value: path, aliases: [PSPath, LP], asked_as: [Path]}
      PathType: {value: text, aliases: [Type]}
      Credential: {value: text, read_only: false}

  Resolve-Path:
    aliases: [rvpa]
    input: Path
    read_only: true
    positions: [Path]
    flags: [Relative, Force]
    options:
      Path: {value: path}
      LiteralPath: {value: path, aliases: [PSPath, LP], asked_as: [Path]}
      RelativeBasePath: {value: path, read_only: false}
      Credential: {value: text, read_only: false}

  Convert-Path:
    aliases: [cvpa]
    input: Path
    read_only: true
    positions: [Path]
    flags: [Force]
    options:
      Path: {value: path}
      LiteralPath: {value: path, aliases: [PSPath, LP], asked_as: [Path]}

  Join-Path:
    input: Path
    read_only: true
    positions: [Path, ChildPath, AdditionalChildPath...]
    values: [ChildPath, AdditionalChildPath]
    options:
      Path: {value: text, aliases: [PSPath]}
      Resolve: {read_only: false}
      Credential: {value: text, read_only: false}

  Split-Path:
    input: Path
    read_only: true
    positions: [Path]
    flags: [Qualifier, NoQualifier, Parent, Leaf, LeafBase, Extension, IsAbsolute]
    values: [Path]
    options:
      LiteralPath: {value: text, aliases: [PSPath, LP], asked_as: [Path]}
      Resolve: {read_only: false}
      Credential: {value: text, read_only: false}

  Get-Location:
    aliases: [gl, pwd]
    read_only: true
    flags: [Stack]
    values: [PSProvider, PSDrive, StackName]

  Set-Location:
    aliases: [cd, chdir, sl]
    input: Path
    read_only: true
    positions: [Path]
    flags: [PassThru]
    values: [StackName]
    options:
      Path: {value: path}
      LiteralPath: {value: path, aliases: [PSPath, LP], asked_as: [Path]}

  Push-Location:
    aliases: [pushd]
    input: Path
    read_only: true
    positions: [Path]
    flags: [PassThru]
    values: [StackName]
    options:
      Path: {value: path}
      LiteralPath: {value: path, aliases: [PSPath, LP], asked_as: [Path]}

  Pop-Location:
    aliases: [popd]
    flags: [PassThru]
    values: [StackName]

  Get-Content:
    aliases: [gc, type]
    windows_aliases: [cat]
    input: Path
    read_only: true
    positions: [Path]
    flags: [Force, Raw, AsByteStream]
    values: [ReadCount, Filter, Include, Exclude, Delimiter, Encoding]
    from_provider: [Delimiter, Wait, Raw, Encoding, AsByteStream]
    options:
      TotalCount: {value: text, aliases: [First, Head]}
      Tail: {value: text, aliases: [Last]}
      Path: {value: read}
      LiteralPath: {value: read, aliases: [PSPath, LP], asked_as: [Path]}
      Credential: {value: text, read_only: false}
      Wait: {read_only: false}

  Select-String:
    aliases: [sls]
    file_input: Path
    read_only: true
    positions: [Pattern, Path]
    flags: [Raw, SimpleMatch, CaseSensitive, Quiet, List, NoEmphasis, NotMatch, AllMatches]
    values: [Culture, Pattern, Include, Exclude, Encoding, Context]
    options:
      InputObject: {value: text, read_only: false}
      Path: {value: read}
      LiteralPath: {value: read, aliases: [PSPath, LP], asked_as: [Path]}

  Select-Xml:
    file_input: Path
    positions: [XPath, Path]
    values: [Content, XPath, Namespace]
    options:
      Path: {value: read}
      LiteralPath: {value: read, aliases: [PSPath, LP], asked_as: [Path]}
      Xml: {value: text, aliases: [Node]}

  Get-FileHash:
    input: Path
    read_only: true
    positions: [Path, Algorithm]
    values: [InputStream, Algorithm]
    options:
      Path: {value: read}
      LiteralPath: {value: read, aliases: [PSPath, LP], asked_as: [Path]}

  Format-Hex:
    aliases: [fhx]
    file_input: Path
    positions: [Path]
    flags: [Raw]
    values: [InputObject, Encoding, Count, Offset]
    options:
      Path: {value: read}
      LiteralPath: {value: read, aliases: [PSPath, LP], asked_as: [Path]}

  Import-Csv:
    aliases: [ipcsv]
    input: Path
    read_only: true
    positions: [Path, Delimiter]
    flags: [UseCulture]
    values: [Delimiter, Header, Encoding]
    options:
      Path: {value: read}
      LiteralPath: {value: read, aliases: [PSPath, LP], asked_as: [Path]}

  Import-Clixml:
    input: Path
    positions: [Path]
    flags: [IncludeTotalCount]
    values: [Skip, First]
    options:
      Path: {value: read}
      LiteralPath: {value: read, aliases: [PSPath, LP], asked_as: [Path]}

  Import-PowerShellDataFile:
    positions: [Path]
    flags: [SkipLimitCheck]
    options:
      Path: {value: read}
      LiteralPath: {value: read, aliases: [PSPath, LP], asked_as: [Path]}

  ConvertFrom-Markdown:
    file_input: Path
    positions: [Path]
    flags: [AsVT100EncodedString]
    values: [InputObject]
    options:
      Path: {value: read}
      LiteralPath: {value: read, aliases: [PSPath, LP], asked_as: [Path]}

  Show-Markdown:
    positions: [Path]
    flags: [UseBrowser]
    values: [InputObject]
    options:
      Path: {value: read}
      LiteralPath: {value: read, aliases: [PSPath, LP], asked_as: [Path]}

  Test-Json:
    positions: [Json, Schema]
    values: [Json, Schema, Options]
    options:
      Path: {value: read}
      LiteralPath: {value: read, aliases: [PSPath, LP], asked_as: [Path]}
      SchemaFile: {value: read}

  Set-Content:
    version_5_aliases: [sc]
    file_input: Path
    positions: [Path, Value]
    flags: [PassThru, Force, NoNewline, AsByteStream]
    values: [Value, Filter, Include, Exclude, Credential, Encoding]
    from_provider: [NoNewline, Encoding, AsByteStream]
    options:
      Path: {value: write}
      LiteralPath: {value: write, aliases: [PSPath, LP], asked_as: [Path]}
      WhatIf: {aliases: [wi], effect: dry_run}
      Confirm: {aliases: [cf]}

  Add-Content:
    windows_aliases: [ac]
    file_input: Path
    positions: [Path, Value]
    flags: [PassThru, Force, NoNewline, AsByteStream]
    values: [Value, Filter, Include, Exclude, Credential, Encoding]
    from_provider: [NoNewline, Encoding, AsByteStream]
    options:
      Path: {value: write}
      LiteralPath: {value: write, aliases: [PSPath, LP], asked_as: [Path]}
      WhatIf: {aliases: [wi], effect: dry_run}
      Confirm: {aliases: [cf]}

  Clear-Content:
    aliases: [clc]
    input: Path
    positions: [Path]
    flags: [Force]
    values: [Filter, Include, Exclude, Credential]
    options:
      Path: {value: write}
      LiteralPath: {value: write, aliases: [PSPath, LP], asked_as: [Path]}
      WhatIf: {aliases: [wi], effect: dry_run}
      Confirm: {aliases: [cf]}

  Out-File:
    traits: [no_output]
    positions: [FilePath, Encoding]
    flags: [Append, Force, NoNewline]
    values: [Encoding, Width, InputObject]
    options:
      FilePath: {value: write, aliases: [Path]}
      LiteralPath: {value: write, aliases: [PSPath, LP], asked_as: [FilePath]}
      NoClobber: {aliases: [NoOverwrite]}
      WhatIf: {aliases: [wi], effect: dry_run}
      Confirm: {aliases: [cf]}

  Tee-Object:
    windows_aliases: [tee]
    passes_input: true
    positions: [FilePath]
    flags: [Append]
    values: [InputObject, Encoding, Variable]
    options:
      FilePath: {value: write, aliases: [Path]}
      LiteralPath: {value: write, aliases: [PSPath, LP], asked_as: [FilePath]}

  Export-Csv:
    aliases: [epcsv]
    traits: [no_output]
    positions: [Path, Delimiter]
    flags: [Force, Append, UseCulture, NoHeader]
    values: [InputObject, Encoding, Delimiter]
    options:
      Path: {value: write}
      LiteralPath: {value: write, aliases: [PSPath, LP], asked_as: [Path]}
      NoClobber: {aliases: [NoOverwrite]}
      IncludeTypeInformation: {aliases: [ITI]}
      NoTypeInformation: {aliases: [NTI]}
      QuoteFields: {value: text, aliases: [QF]}
      UseQuotes: {value: text, aliases: [UQ]}
      WhatIf: {aliases: [wi], effect: dry_run}
      Confirm: {aliases: [cf]}

  Export-Clixml:
    traits: [no_output]
    positions: [Path]
    flags: [Force]
    values: [Depth, InputObject, Encoding]
    options:
      Path: {value: write}
      LiteralPath: {value: write, aliases: [PSPath, LP], asked_as: [Path]}
      NoClobber: {aliases: [NoOverwrite]}
      WhatIf: {aliases: [wi], effect: dry_run}
      Confirm: {aliases: [cf]}

  Export-Alias:
    aliases: [epal]
    positions: [Path, Name]
    flags: [PassThru, Append, Force]
    values: [Name, As, Description, Scope]
    options:
      Path: {value: write}
      LiteralPath: {value: write, aliases: [PSPath, LP], asked_as: [Path]}
      NoClobber: {aliases: [NoOverwrite]}
      WhatIf: {aliases: [wi], effect: dry_run}
      Confirm: {aliases: [cf]}

  Start-Transcript:
    positions: [Path]
    flags: [Append, Force, IncludeInvocationHeader, UseMinimalHeader]
    options:
      Path: {value: write}
      LiteralPath: {value: write, aliases: [PSPath, LP], asked_as: [Path]}
      OutputDirectory: {value: write}
      NoClobber: {aliases: [NoOverwrite]}
      WhatIf: {aliases: [wi], effect: dry_run}
      Confirm: {aliases: [cf]}

  New-Item:
    aliases: [ni]
    windows_aliases: [mkdir, md]
    positions: [Path]
    flags: [Force]
    values: [Name, Credential]
    options:
      Path: {value: write}
      ItemType: {value: text, aliases: [Type]}
      Value: {value: text, aliases: [Target]}
      WhatIf: {aliases: [wi], effect: dry_run}
      Confirm: {aliases: [cf]}

  New-TemporaryFile:
    options:
      WhatIf: {aliases: [wi], effect: dry_run}
      Confirm: {aliases: [cf]}

  Set-Item:
    aliases: [si]
    input: Path
    positions: [Path, Value]
    flags: [Force, PassThru]
    values: [Value, Filter, Include, Exclude, Credential]
    options:
      Path: {value: write}
      LiteralPath: {value: write, aliases: [PSPath, LP], asked_as: [Path]}
      WhatIf: {aliases: [wi], effect: dry_run}
      Confirm: {aliases: [cf]}

  Clear-Item:
    aliases: [cli]
    input: Path
    positions: [Path]
    flags: [Force]
    values: [Filter, Include, Exclude, Credential]
    options:
      Path: {value: write}
      LiteralPath: {value: write, aliases: [PSPath, LP], asked_as: [Path]}
      WhatIf: {aliases: [wi], effect: dry_run}
      Confirm: {aliases: [cf]}

  Remove-Item:
    aliases: [del, erase, rd, ri]
    windows_aliases: [rm, rmdir]
    input: Path
    traits: [no_output]
    positions: [Path]
    flags: [Force]
    values: [Filter, Include, Exclude, Credential]
    options:
      Path: {value: delete}
      LiteralPath: {value: delete, aliases: [PSPath, LP], asked_as: [Path]}
      Recurse: {effect: recursive}
      WhatIf: {aliases: [wi], effect: dry_run}
      Confirm: {aliases: [cf]}

  Copy-Item:
    aliases: [copy, cpi]
    windows_aliases: [cp]
    input: Path
    behavior: copy
    positions: [Path, Destination]
    flags: [Container, Force, PassThru]
    values: [Filter, Include, Exclude, Credential, FromSession, ToSession]
    from_provider: [FromSession, ToSession]
    options:
      Path: {value: read}
      LiteralPath: {value: read, aliases: [PSPath, LP], asked_as: [Path]}
      Destination: {value: write}
      Recurse: {effect: recursive}
      WhatIf: {aliases: [wi], effect: dry_run}
      Confirm: {aliases: [cf]}

  Move-Item:
    aliases: [mi, move]
    windows_aliases: [mv]
    input: Path
    behavior: move
    positions: [Path, Destination]
    flags: [Force, PassThru]
    values: [Filter, Include, Exclude, Credential]
    options:
      Path: {value: delete}
      LiteralPath: {value: delete, aliases: [PSPath, LP], asked_as: [Path]}
      Destination: {value: write}
      WhatIf: {aliases: [wi], effect: dry_run}
      Confirm: {aliases: [cf]}

  Rename-Item:
    aliases: [ren, rni]
    input: Path
    behavior: move
    positions: [Path, NewName]
    flags: [Force, PassThru]
    values: [Credential]
    options:
      Path: {value: delete}
      LiteralPath: {value: delete, aliases: [PSPath, LP], asked_as: [Path]}
      NewName: {value: write}
      WhatIf: {aliases: [wi], effect: dry_run}
      Confirm: {aliases: [cf]}

  New-ItemProperty:
    input: Path
    positions: [Path, Name]
    flags: [Force]
    values: [Value, Filter, Include, Exclude, Credential]
    options:
      Path: {value: write}
      LiteralPath: {value: write, aliases: [PSPath, LP], asked_as: [Path]}
      Name: {value: text, aliases: [PSProperty]}
      PropertyType: {value: text, aliases: [Type]}
      WhatIf: {aliases: [wi], effect: dry_run}
      Confirm: {aliases: [cf]}

  Set-ItemProperty:
    aliases: [sp]
    input: Path
    positions: [Path, Name, Value]
    flags: [PassThru, Force]
    values: [Value, InputObject, Filter, Include, Exclude, Credential]
    options:
      Path: {value: write}
      LiteralPath: {value: write, aliases: [PSPath, LP], asked_as: [Path]}
      Name: {value: text, aliases: [PSProperty]}
      WhatIf: {aliases: [wi], effect: dry_run}
      Confirm: {aliases: [cf]}

  Clear-ItemProperty:
    aliases: [clp]
    input: Path
    positions: [Path, Name]
    flags: [PassThru, Force]
    values: [Name, Filter, Include, Exclude, Credential]
    options:
      Path: {value: write}
      LiteralPath: {value: write, aliases: [PSPath, LP], asked_as: [Path]}
      WhatIf: {aliases: [wi], effect: dry_run}
      Confirm: {aliases: [cf]}

  Remove-ItemProperty:
    aliases: [rp]
    input: Path
    positions: [Path, Name]
    flags: [Force]
    values: [Filter, Include, Exclude, Credential]
    options:
      Path: {value: write}
      LiteralPath: {value: write, aliases: [PSPath, LP], asked_as: [Path]}
      Name: {value: text, aliases: [PSProperty]}
      WhatIf: {aliases: [wi], effect: dry_run}
      Confirm: {aliases: [cf]}

  Unblock-File:
    input: Path
    positions: [Path]
    options:
      Path: {value: write}
      LiteralPath: {value: write, aliases: [PSPath, LP], asked_as: [Path]}
      WhatIf: {aliases: [wi], effect: dry_run}
      Confirm: {aliases: [cf]}

  Compress-Archive:
    input: Path
    traits: [always_recursive]
    positions: [Path, DestinationPath]
    flags: [Update, Force, PassThru]
    values: [CompressionLevel]
    options:
      Path: {value: read}
      LiteralPath: {value: read, aliases: [PSPath], asked_as: [Path]}
      DestinationPath: {value: write}
      WhatIf: {aliases: [wi], effect: dry_run}
      Confirm: {aliases: [cf]}

  Expand-Archive:
    input: Path
    positions: [Path, DestinationPath]
    flags: [Force, PassThru]
    options:
      Path: {value: read}
      LiteralPath: {value: read, aliases: [PSPath], asked_as: [Path]}
      DestinationPath: {value: write}
      WhatIf: {aliases: [wi], effect: dry_run}
      Confirm: {aliases: [cf]}
