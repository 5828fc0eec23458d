# Asks PowerShell about scripts and cmdlets, without running any of them.
# The input and the output are JSON files.
param($Question, $Answer)
$ErrorActionPreference = 'Stop'
$asked = Get-Content -Raw -LiteralPath $Question | ConvertFrom-Json

$isCommand = [Delegate]::CreateDelegate([Func[System.Management.Automation.Language.Ast, bool]], [System.Management.Automation.Language.CommandAst], [Type].GetMethod('IsInstanceOfType'))

$scripts = foreach ($text in $asked.scripts) {
    $faults = $null
    $tree = [System.Management.Automation.Language.Parser]::ParseInput($text, [ref]$null, [ref]$faults)
    $commands = $tree.FindAll($isCommand, $true)
    [ordered]@{ text = $text; valid = $faults.Count -eq 0; commands = @(foreach ($c in $commands) { [string]$c.GetCommandName() }) }
}

$bindings = foreach ($text in $asked.calls) {
    $tree = [System.Management.Automation.Language.Parser]::ParseInput($text, [ref]$null, [ref]$null)
    $command = $tree.Find($isCommand, $false)
    $result = [System.Management.Automation.Language.StaticParameterBinder]::BindCommand($command, $true)
    $values = [ordered]@{}
    foreach ($name in $result.BoundParameters.Keys | Sort-Object) { $values[$name] = [string]$result.BoundParameters[$name].ConstantValue }
    [ordered]@{ text = $text; valid = $result.BindingExceptions.Count -eq 0; values = $values }
}

$cmdlets = foreach ($name in $asked.cmdlets) {
    $cmdlet = Get-Command -Name $name -CommandType Cmdlet, Function -ErrorAction Ignore
    if ($cmdlet.Source -notlike 'Microsoft.PowerShell.*') { continue }
    $cmdlet = Get-Command -Name $name # its module is loaded by now
    [ordered]@{
        name       = $cmdlet.Name
        aliases    = @(Get-Alias -Definition $name -ErrorAction Ignore | ForEach-Object Name)
        parameters = @(foreach ($p in $cmdlet.Parameters.Values) {
                [ordered]@{
                    name      = $p.Name
                    aliases   = @($p.Aliases)
                    switch    = $p.SwitchParameter
                    positions = @($p.ParameterSets.Values.Position | Where-Object { $_ -ge 0 } | Sort-Object -Unique)
                }
            })
    }
}

@{ scripts = @($scripts); bindings = @($bindings); cmdlets = @($cmdlets) } | ConvertTo-Json -Depth 6 -Compress | Set-Content -LiteralPath $Answer
