@MARK@ 5.1 and later does the same from here on, with a host and an event in $a.
$ErrorActionPreference = 'SilentlyContinue'
$exe = if (!$IsLinux -and !$IsMacOS) { '.exe' }
$data = "$(if ($env:XDG_DATA_HOME -match '^(/|\w:[/\\])') { $env:XDG_DATA_HOME } else { "$HOME/.local/share" })/harness"
$gate, $lost, $why = "$data/harness-gate$exe", '', 'the gate binary is not on this machine, or is damaged'
$mode, $wish, $starts = '@MODE@', $env:HARNESS_WHEN_GATE_MISSING, ($a[1] -in @STARTS@)
if ("${mode}:$wish" -cmatch '^(warn:ignore|ignore:warn|.*:block)$') { $mode = $wish }

function Get-File($path) { Get-Item -Force -LiteralPath $path | Where-Object { !$_.PSIsContainer } }
function Get-Time($path) { (Get-File $path).LastWriteTimeUtc }
function Test-Found($path) { (Get-File $path).Length -gt 0 }
function Test-Answer($path) { try { (Test-Found $path) -and "$(& $path version --json)" -match '"version"' } catch { } }
function Test-Works($path) { ((Test-Found $path) -and (Get-Time "$data/@MARKER@") -gt (Get-Time $path)) -or (Test-Answer $path) }

if (!(Test-Works $gate)) {
	if ((Get-File "$data/@MARKER@") -or (Get-File $gate)) { $lost = '1' }
	if ($mode -ne 'ignore') { $env:@LOST@ = $lost }
	if ("$mode$lost" -eq 'warn1' -and !(Get-File "$data/@TOLD@")) { $mode = 'warn-now' }
	$gate = if (Test-Works "$data/harness$exe") { "$data/harness$exe" }
}
@STAND_INS@

# The event is on the standard input, unless the host has piped it into the entry.
if ($gate) {
	try {
		if (${in\}) { $OutputEncoding = New-Object Text.UTF8Encoding; ${in\} | & $gate gate @a } else { & $gate gate @a }
		if ($LASTEXITCODE -eq 0) { exit 0 }
	} catch { }
}

$answer = switch -Wildcard ("$mode $($a[0]) $($a[1])") {
@ANSWERS@
}
if ($answer -and $mode -eq 'warn-now') { Set-Content -LiteralPath "$data/@TOLD@" '' }
$answer
exit [int]($gate -and !$answer)
