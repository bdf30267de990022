
function Get-Release($folder, $part, $hash, $url) {
	function Test-Hash($path) {
		$sum = try { [Security.Cryptography.SHA256]::Create().ComputeHash([IO.File]::ReadAllBytes($path)) } catch { }
		$sum -and [BitConverter]::ToString($sum).Replace('-', '') -eq $hash
	}
	if (!(Get-Command "curl$exe") -or !(Get-Command "tar$exe")) { return 'curl or tar is not installed' }
	try { $null = [IO.Directory]::CreateDirectory($part) } catch { return 'its folder could not be written' }
	$unverified = Test-Found "$folder/harness$exe"
	if (!(Test-Hash "$folder/archive.tar.gz")) {
		if ($unverified) { Remove-Item -Force -LiteralPath "$folder/harness$exe" }
		& "curl$exe" -fgsL --connect-timeout 10 --speed-time 10 --max-time 30 --max-filesize 200000000 -o "$part/new" $url
		switch ($LASTEXITCODE) {
			0 { if (!(Test-Hash "$part/new")) { return 'its hash is not the pinned one' } }
			{ $_ -in 5, 6, 7 } { return 'the server could not be reached' }
			18 { return 'the transfer was cut short' }
			22 { return 'the server answered with an error' }
			28 { return 'the server took too long' }
			63 { return 'the archive is too large' }
			{ $_ -ne 0 } { return "the transfer ended with status $_" }
		}
		Move-Item -Force -LiteralPath "$part/new" "$folder/archive.tar.gz"
	}
	Push-Location -LiteralPath $part; $null = & "tar$exe" -xzof ../archive.tar.gz 2>&1; Pop-Location
	if ($LASTEXITCODE) { return 'the archive could not be unpacked' }
	if (!(Test-Answer "$part/harness$exe")) { return 'the archive holds no harness that runs here' }
	Move-Item -Force -LiteralPath "$part/harness$exe" "$folder/harness$exe"
	if (!(Test-Found "$folder/harness$exe")) { 'its folder could not be written' }
}

if (!$gate) {
	$platform = if ($exe) { "windows $env:PROCESSOR_ARCHITECTURE" } else { uname -sm }
	$hash, $url = switch ($platform -replace 'x86_64', 'amd64' -replace 'aarch64', 'arm64' -replace ' ', '_') {
@PINS@
	}
	$folder = "$data/pinned/$hash"
	$failure = Get-Content -LiteralPath "$folder/failure"
	if ($hash -and ($starts -or ($lost -and !$failure -and !(Test-Found "$folder/harness$exe")))) {
		$failure = Get-Release $folder "$folder/.part.$PID" $hash $url
		if ($failure) { Set-Content -LiteralPath "$folder/failure" $failure }
		Get-ChildItem -Force -LiteralPath $folder -Filter .part.* |
			Where-Object { $_.Name -eq ".part.$PID" -or $_.LastWriteTime -lt (Get-Date).AddMinutes(-10) } |
			Remove-Item -Recurse -Force
	}
	if ($hash -and (Test-Found "$folder/harness$exe")) { $gate = "$folder/harness$exe" }
	$why = 'the gate binary is not on this machine, and ' + $(if (!$hash) { 'no download is pinned for this system' }
		elseif ($failure) { "its download failed: $failure" } else { 'is downloaded only when a session starts' })
}
