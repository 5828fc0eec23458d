# What builtin/read-only approves of PowerShell.
policy: read-only.yaml
project: C:/work/app
home: C:/Users/me
tests:
  # It only reads the project.
  - {event: {tool: PowerShell, payload: {input: {command: 'git status; git diff --stat'}}}, want: allow}
  - {event: {tool: PowerShell, payload: {input: {command: 'gci src -r -Filter *.cs | sls TODO | select -First 5'}}}, want: allow}
  - {event: {tool: PowerShell, payload: {input: {command: 'Get-Content src\a.cs -TotalCount 40'}}}, want: allow}
  - {event: {tool: PowerShell, payload: {input: {command: 'ls -Force | Sort-Object Length | ft Name'}}}, want: allow}
  - {event: {tool: PowerShell, payload: {input: {command: 'gci *.md | ? { $_.Length -gt 1kb } | % { gc $_.FullName }'}}}, want: allow}
  - {event: {tool: PowerShell, payload: {input: {command: 'cd src; Test-Path a.cs'}}}, want: allow}
  - {event: {tool: PowerShell, payload: {input: {command: '$f = ''a.cs''; gc $f | Measure-Object -Line'}}}, want: allow}
  - {event: {tool: PowerShell, payload: {input: {command: 'rg TODO 2>$null | Out-String'}}}, want: allow}

  # It may do more.
  - {event: {tool: PowerShell, payload: {input: {command: 'gc .env'}}}, want: continue}
  - {event: {tool: PowerShell, payload: {input: {command: 'gc ..\other\a.txt'}}}, want: continue}
  - {event: {tool: PowerShell, payload: {input: {command: 'gci C:\ '}}}, want: continue}
  - {event: {tool: PowerShell, payload: {input: {command: 'gci ~'}}}, want: continue}
  - {event: {tool: PowerShell, payload: {input: {command: 'gci Env:'}}}, want: continue}
  - {event: {tool: PowerShell, payload: {input: {command: 'gc Env:\KEY'}}}, want: continue}
  - {event: {tool: PowerShell, payload: {input: {command: 'gci HKLM:\Software'}}}, want: continue}
  - {event: {tool: PowerShell, payload: {input: {command: 'git status; $env:KEY'}}}, want: continue}
  - {event: {tool: PowerShell, payload: {input: {command: 'gc a.txt > b.txt'}}}, want: continue}
  - {event: {tool: PowerShell, payload: {input: {command: 'gc a.txt | Set-Content b.txt'}}}, want: continue}
  - {event: {tool: PowerShell, payload: {input: {command: 'gci | % Delete'}}}, want: continue}
  - {event: {tool: PowerShell, payload: {input: {command: 'gci | % { $_.Delete() }'}}}, want: continue}
  - {event: {tool: PowerShell, payload: {input: {command: 'gci | ? { ri $_ }'}}}, want: continue}
  - {event: {tool: PowerShell, payload: {input: {command: 'gci | sort { npm test }'}}}, want: continue}
  - {event: {tool: PowerShell, payload: {input: {command: 'gci | % $block'}}}, want: continue}
  - {event: {tool: PowerShell, payload: {input: {command: 'git status; [IO.File]::Delete(''a'')'}}}, want: continue}
  - {event: {tool: PowerShell, payload: {input: {command: 'git status; (gi a.txt).IsReadOnly = $true'}}}, want: continue}
  - {event: {tool: PowerShell, payload: {input: {command: 'gc $file'}}}, want: continue}
  - {event: {tool: PowerShell, payload: {input: {command: 'gc a.txt -NewOption'}}}, want: continue}
  - {event: {tool: PowerShell, payload: {input: {command: 'function git { npm test }; git status'}}}, want: continue}
  - {event: {tool: PowerShell, payload: {input: {command: '$env:PATH = ''tools''; git status'}}}, want: continue}
  - {event: {tool: PowerShell, payload: {input: {command: 'git status; .\a.ps1'}}}, want: continue}
  - {event: {tool: PowerShell, payload: {input: {command: 'git status; ${C:\Users\me\a.txt}'}}}, want: continue}
  - {event: {tool: PowerShell, payload: {input: {command: 'cd ..; git status'}}}, want: continue}
  - {event: {tool: PowerShell, payload: {input: {command: 'gc \\server\share\a'}}}, want: continue}
  - {event: {tool: PowerShell, payload: {input: {command: 'gci -r -FollowSymlink'}}}, want: continue}
  - {event: {tool: PowerShell, payload: {input: {command: 'git status; Write-Output $secret'}}}, want: continue}
  - {event: {tool: PowerShell, payload: {input: {command: 'Join-Path C:\Users * -Resolve'}}}, want: continue}
  - {event: {tool: PowerShell, payload: {input: {command: '''C:\Users\me\a.txt'' | gc'}}}, want: continue}
  - {event: {tool: PowerShell, payload: {input: {command: 'gci | select -exp Parent | gci'}}}, want: continue}
  - {event: {tool: PowerShell, payload: {input: {command: 'gi . | % { $_.Parent } | gci'}}}, want: continue}
  - {event: {tool: PowerShell, payload: {input: {command: 'gi . | select -Property PSParentPath | gc'}}}, want: continue}
  - {event: {tool: PowerShell, payload: {input: {command: '[pscustomobject]@{Path = ''C:\a''} | sls x'}}}, want: continue}
  - {event: {tool: PowerShell, payload: {input: {command: 'gc a.txt | ConvertFrom-Json | gc'}}}, want: continue}
  - {event: {tool: PowerShell, payload: {input: {command: 'gci | select @{n = ''Path''; e = { ''C:\a'' }} | gc'}}}, want: continue}
  - {event: {tool: PowerShell, payload: {input: {command: 'echo C:\a | select @{n=''Path'';e={$_}} | gc'}}}, want: continue}
