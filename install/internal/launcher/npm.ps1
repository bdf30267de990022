
# Or else the npm package serves, here or in the main checkout. A copy outlasts a reinstall, until a session starts.
function Find-Package {
	$here = $top = (Get-Location).ProviderPath
	$copy = "$data/npm$($here -replace '^(\w):', '/$1')/.harness/harness$exe"
	if (!$starts -and (Test-Found $copy)) { return $copy }
	while ($top -and !(Test-Path -LiteralPath "$top/.git")) { $top = Split-Path $top }
	$roots = @($here)
	if ("$(Get-Content -Encoding UTF8 -LiteralPath "$top/.git")" -match '^gitdir: (.*)/\.git/worktrees/') { $roots += $Matches[1] + $here.Substring($top.Length) }
	foreach ($root in $roots) {
		$scope = "$root/node_modules/@SCOPE@"
		$own = [IO.Path]::Combine($scope, @((Get-Item -LiteralPath "$scope/harness").Target; 'harness').Where({ $_ })[0])
		foreach ($folder in $scope, "$own/..", "$own/node_modules/@SCOPE@", "$own/../node_modules/@SCOPE@") {
			foreach ($file in @PLATFORMS@ | ForEach-Object { [IO.Path]::GetFullPath("$folder/harness-$_/bin/harness$exe") }) {
				if (!(Test-Answer $file)) { continue }
				if ((Get-File $file).LastWriteTimeUtc -ne (Get-File $copy).LastWriteTimeUtc -or (Get-File $file).Length -ne (Get-File $copy).Length) {
					$null = [IO.Directory]::CreateDirectory((Split-Path $copy))
					[IO.File]::Copy($file, "$copy.$PID", $true)
					Remove-Item -Force -LiteralPath $copy
					[IO.File]::Move("$copy.$PID", $copy)
					Remove-Item -Force -LiteralPath "$copy.$PID"
				}
				return $file
			}
		}
	}
	Remove-Item -Force -LiteralPath $copy
}
if (!$gate) { $gate = Find-Package }
