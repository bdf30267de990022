
# Fetches the pinned archive unless it is kept, and unpacks it if its hash matches. Otherwise it returns why not.
function Get-Release($folder, $part, $hash, $url) {
	function Test-Hash($path) { [BitConverter]::ToString([Security.Cryptography.SHA256]::Create().ComputeHash([IO.File]::ReadAllBytes($path))) -replace '-' -eq $hash }
	if (!(Get-Command "curl$exe") -or !(Get-Command "tar$exe")) { return 'curl or tar is not installed' }
	if (![IO.Directory]::CreateDirectory($part)) { return 'its folder could not be written' }
	$unverified = Test-Found "$folder/harness$exe"
	if (!(Test-Found "$folder/archive.tar.gz") -or !(Test-Hash "$folder/archive.tar.gz")) {
		if ($unverified) { Remove-Item -Force -LiteralPath "$folder/harness$exe" }
		& "curl$exe" -fgsL --connect-timeout 10 --speed-time 10 --max-time 30 --max-filesize 200000000 -o "$part/new" $url
		switch ($LASTEXITCODE) {
			0 { if (!(Test-Found "$part/new") -or !(Test-Hash "$part/new")) { return 'its hash is not the pinned one' } }
			{ $_ -in 5, 6, 7 } { return 'the server could not be reached' }
			18 { return 'the transfer was cut short' }
			22 { return 'the server answered with an error' }
			28 { return 'the server took too long' }
			63 { return 'the archive is too large' }
			default { return "the transfer ended with status $_" }
		}
		Move-Item -Force -LiteralPath "$part/new" "$folder/archive.tar.gz"
	} elseif (Test-Answer "$folder/harness$exe") { return }
	Push-Location -LiteralPath $part; $null = & "tar$exe" -xzof ../archive.tar.gz 2>&1; Pop-Location
	if ($LASTEXITCODE) { return 'the archive could not be unpacked' }
	if (!(Test-Answer "$part/harness$exe")) { return 'the archive holds no harness that runs here' }
	Move-Item -Force -LiteralPath "$part/harness$exe" "$folder/harness$exe"
	if (!(Test-Found "$folder/harness$exe")) { 'its folder could not be written' }
}

# Or else the release that harness.yaml pins serves. It is fetched at the start of a session, or once after a loss.
if (!$gate) {
	$platform = if ($exe) { "windows_$env:PROCESSOR_ARCHITECTURE" } else { (uname -sm) -replace ' ', '_' -replace 'x86_64', 'amd64' -replace 'aarch64', 'arm64' }
	$hash, $url = switch ($platform) {
@PINS@
	}
	$folder = "$data/pinned/$hash"
	$failure = Get-Content -LiteralPath "$folder/failure"
	if ($hash -and ($starts -or ($lost -and !$failure -and !(Test-Found "$folder/harness$exe")))) {
		$failure = Get-Release $folder "$folder/.part.$PID" $hash $url
		if ($failure) { Set-Content -LiteralPath "$folder/failure" $failure }
		Get-ChildItem -Force -LiteralPath $folder -Filter .part.* | Where-Object { $_.Name -eq ".part.$PID" -or $_.LastWriteTime -lt (Get-Date).AddMinutes(-10) } | Remove-Item -Recurse -Force
	}
	if ($hash -and (Test-Found "$folder/harness$exe")) { $gate = "$folder/harness$exe" }
	$why = 'the gate binary is not on this machine, and ' + $(if (!$hash) { 'no download is pinned for this system' } elseif ($failure) { "its download failed: $failure" } else { 'is downloaded only when a session starts' })
}
