# Written by `harness apply`; change harness.yaml instead.
# The twin of ./gate for PowerShell 5.1 and later. A hook entry runs this text with a host and an event in $a.
$ErrorActionPreference = 'SilentlyContinue'
$exe = if (!$IsLinux -and !$IsMacOS) { '.exe' }
$data = if ($env:XDG_DATA_HOME -match '^(/|\w:[/\\])') { "$env:XDG_DATA_HOME/harness" } else { "$HOME/.local/share/harness" }
$gate, $lost, $why = "$data/harness-gate$exe", '', 'the gate binary is not on this machine, or is damaged'

$mode = '@MODE@'
if ("${mode}:$env:HARNESS_WHEN_GATE_MISSING" -cmatch '^(warn:ignore|ignore:warn|.*:block)$') { $mode = $env:HARNESS_WHEN_GATE_MISSING }

$starts = $a[1] -in @STARTS@
function Get-File($path) { if ($path) { Get-Item -Force -LiteralPath $path | Where-Object { !$_.PSIsContainer } } }
function Test-Found($path) { (Get-File $path).Length -gt 0 }
function Test-Answer($path) { try { (Test-Found $path) -and "$(& $path version --json)" -like '*"version"*' } catch { $false } }
function Test-Intact($path) { (Test-Found $path) -and (Get-File "$data/@MARKER@").LastWriteTimeUtc -gt (Get-File $path).LastWriteTimeUtc }

if (!(Test-Intact $gate) -and !(Test-Answer $gate)) {
	if ((Get-File "$data/@MARKER@") -or (Get-File $gate)) { $lost = '1' }
	if ($mode -ne 'ignore') { $env:@LOST@ = $lost }
	if ("$mode$lost" -eq 'warn1' -and !(Get-File "$data/@TOLD@")) { $mode = 'warn-now' }
	$gate = "$data/harness$exe"
	if (!(Test-Intact $gate) -and !(Test-Answer $gate)) { $gate = '' }
}
@STAND_INS@

# The event is on the standard input, unless the host has piped it into the entry.
if ($gate) {
	try {
		if (${in\}) { $OutputEncoding = New-Object Text.UTF8Encoding; ${in\} | & $gate gate @a } else { & $gate gate @a }
		if ($LASTEXITCODE -eq 0 -or $mode -ne 'block') { exit $LASTEXITCODE }
	} catch { }
}

# The answer if no gate runs.
$answer = switch -Wildcard ("$mode $($a[0]) $($a[1])") {
@ANSWERS@
}
if ($answer -and $mode -eq 'warn-now') { Set-Content -LiteralPath "$data/@TOLD@" '' }
$answer
exit 0
