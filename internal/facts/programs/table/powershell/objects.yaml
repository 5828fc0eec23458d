# Cmdlets that pick, convert and show what they are given.
cmdlets:
  Where-Object:
    aliases: ["?", where]
    read_only: true
    passes_input: true
    positions: [Property, Value]
    flags: [CEQ, CNE, CGT, CLT, CGE, CLE, CLike, CNotLike, CMatch, CNotMatch, CContains, CNotContains, CIn, CNotIn, Is, IsNot, Not]
    values: [Property, Value]
    options:
      InputObject: {value: text, read_only: false}
      FilterScript: {value: code}
      EQ: {aliases: [IEQ]}
      NE: {aliases: [INE]}
      GT: {aliases: [IGT]}
      LT: {aliases: [ILT]}
      GE: {aliases: [IGE]}
      LE: {aliases: [ILE]}
      Like: {aliases: [ILike]}
      NotLike: {aliases: [INotLike]}
      Match: {aliases: [IMatch]}
      NotMatch: {aliases: [INotMatch]}
      Contains: {aliases: [IContains]}
      NotContains: {aliases: [INotContains]}
      In: {aliases: [IIn]}
      NotIn: {aliases: [INotIn]}

  ForEach-Object:
    aliases: ["%", foreach]
    read_only: true
    positions: [Process...]
    flags: [AsJob, UseNewRunspace]
    values: [InputObject, MemberName, ThrottleLimit, TimeoutSeconds]
    options:
      Begin: {value: code}
      Process: {value: code}
      End: {value: code}
      RemainingScripts: {value: code}
      ArgumentList: {value: text, aliases: [Args]}
      Parallel: {value: code}
      WhatIf: {aliases: [wi], effect: dry_run}
      Confirm: {aliases: [cf]}

  Select-Object:
    aliases: [select]
    read_only: true
    passes_input: true
    positions: [Property]
    flags: [Unique, CaseInsensitive, Wait]
    values: [InputObject, Property, ExcludeProperty, ExpandProperty, Last, First, Skip, SkipLast, Index, SkipIndex]

  Sort-Object:
    windows_aliases: [sort]
    read_only: true
    passes_input: true
    positions: [Property]
    flags: [Stable, Descending, Unique, CaseSensitive]
    values: [Top, Bottom, InputObject, Property, Culture]

  Get-Unique:
    aliases: [gu]
    read_only: true
    passes_input: true
    flags: [AsString, OnType, CaseInsensitive]
    values: [InputObject]

  Group-Object:
    aliases: [group]
    read_only: true
    positions: [Property]
    flags: [NoElement, AsString, CaseSensitive]
    values: [InputObject, Property, Culture]
    options:
      AsHashTable: {aliases: [AHT]}

  Measure-Object:
    aliases: [measure]
    read_only: true
    positions: [Property]
    flags: [StandardDeviation, Sum, AllStats, Average, Maximum, Minimum, Line, Word, Character, IgnoreWhiteSpace]
    values: [InputObject, Property]

  Compare-Object:
    windows_aliases: [compare, diff]
    read_only: true
    positions: [ReferenceObject, DifferenceObject]
    flags: [ExcludeDifferent, IncludeEqual, PassThru, CaseSensitive]
    values: [ReferenceObject, DifferenceObject, SyncWindow, Property, Culture]

  Get-Member:
    aliases: [gm]
    read_only: true
    positions: [Name]
    flags: [Static, Force]
    values: [InputObject, Name, View]
    options:
      MemberType: {value: text, aliases: [Type]}

  Join-String:
    read_only: true
    positions: [Property, Separator]
    flags: [SingleQuote, DoubleQuote, UseCulture]
    values: [Property, Separator, FormatString, InputObject]
    options:
      OutputPrefix: {value: text, aliases: [op]}
      OutputSuffix: {value: text, aliases: [os]}

  Add-Member:
    positions: [MemberType, Name, Value, SecondValue]
    flags: [Force, PassThru]
    values: [InputObject, Name, Value, SecondValue, TypeName, NotePropertyName, NotePropertyValue, NotePropertyMembers]
    options:
      MemberType: {value: text, aliases: [Type]}

  Format-Table:
    aliases: [ft]
    read_only: true
    positions: [Property]
    flags: [AutoSize, RepeatHeader, HideTableHeaders, Wrap, ShowError, DisplayError, Force]
    values: [Property, GroupBy, View, Expand, InputObject]

  Format-List:
    aliases: [fl]
    read_only: true
    positions: [Property]
    flags: [ShowError, DisplayError, Force]
    values: [Property, GroupBy, View, Expand, InputObject]

  Format-Wide:
    aliases: [fw]
    read_only: true
    positions: [Property]
    flags: [AutoSize, ShowError, DisplayError, Force]
    values: [Property, Column, GroupBy, View, Expand, InputObject]

  Out-String:
    read_only: true
    flags: [Stream, NoNewline]
    values: [Width, InputObject]

  Out-Host:
    aliases: [oh]
    read_only: true
    traits: [no_output]
    flags: [Paging]
    values: [InputObject]

  Out-Null:
    read_only: true
    traits: [no_output]
    values: [InputObject]

  ConvertTo-Json:
    read_only: true
    positions: [InputObject]
    flags: [Compress, EnumsAsStrings, AsArray]
    values: [InputObject, Depth, EscapeHandling]

  ConvertFrom-Json:
    read_only: true
    positions: [InputObject]
    flags: [AsHashtable, NoEnumerate]
    values: [InputObject, Depth, DateKind]

  ConvertTo-Csv:
    read_only: true
    positions: [InputObject, Delimiter]
    flags: [UseCulture, NoHeader]
    values: [InputObject, Delimiter]
    options:
      IncludeTypeInformation: {aliases: [ITI]}
      NoTypeInformation: {aliases: [NTI]}
      QuoteFields: {value: text, aliases: [QF]}
      UseQuotes: {value: text, aliases: [UQ]}

  ConvertFrom-Csv:
    read_only: true
    positions: [InputObject, Delimiter]
    flags: [UseCulture]
    values: [Delimiter, InputObject, Header]

  Write-Output:
    aliases: [echo]
    windows_aliases: [write]
    read_only: true
    passes_input: true
    positions: [InputObject...]
    flags: [NoEnumerate]
    values: [InputObject]

  Write-Host:
    read_only: true
    traits: [no_output]
    positions: [Object...]
    flags: [NoNewline]
    values: [Separator, ForegroundColor, BackgroundColor]
    options:
      Object: {value: text, aliases: [Msg, Message]}

  Write-Warning:
    read_only: true
    traits: [no_output]
    positions: [Message]
    options:
      Message: {value: text, aliases: [Msg]}

  Write-Error:
    traits: [no_output]
    positions: [Message]
    values: [Exception, ErrorRecord, Category, ErrorId, TargetObject, RecommendedAction]
    options:
      Message: {value: text, aliases: [Msg]}
      CategoryActivity: {value: text, aliases: [Activity]}
      CategoryReason: {value: text, aliases: [Reason]}
      CategoryTargetName: {value: text, aliases: [TargetName]}
      CategoryTargetType: {value: text, aliases: [TargetType]}

  Write-Verbose:
    read_only: true
    traits: [no_output]
    positions: [Message]
    options:
      Message: {value: text, aliases: [Msg]}

  Write-Debug:
    traits: [no_output]
    positions: [Message]
    options:
      Message: {value: text, aliases: [Msg]}

  Write-Information:
    traits: [no_output]
    positions: [MessageData, Tags]
    values: [Tags]
    options:
      MessageData: {value: text, aliases: [Msg, Message]}

  Get-Date:
    read_only: true
    positions: [Date]
    flags: [AsUTC]
    values: [Year, Month, Day, Hour, Minute, Second, Millisecond, DisplayHint, UFormat, Format]
    options:
      Date: {value: text, aliases: [LastWriteTime]}
      UnixTimeSeconds: {value: text, aliases: [UnixTime]}

  Get-Random:
    positions: [Maximum]
    flags: [Shuffle]
    values: [SetSeed, Maximum, Minimum, InputObject, Count]

  New-Guid:
    positions: [InputObject]
    flags: [Empty]
    values: [InputObject]

  Start-Sleep:
    windows_aliases: [sleep]
    read_only: true
    traits: [no_output]
    positions: [Seconds]
    values: [Seconds]
    options:
      Milliseconds: {value: text, aliases: [ms]}
      Duration: {value: text, aliases: [ts]}
