
function Find-Package {
	$here = $top = (Get-Location).ProviderPath
	$copy = "$data/npm$($here -replace '^(\w):', '/$1')/.harness/harness$exe"
	if (!$starts -and (Test-Found $copy)) { return $copy }
	while ($top -and !(Test-Path -LiteralPath "$top/.git")) { $top = Split-Path $top }
	$isLinked = "$(Get-Content -Encoding UTF8 -LiteralPath "$top/.git")" -match '^gitdir: (.*)/\.git/worktrees/'
	foreach ($root in @($here; if ($isLinked) { $Matches[1] + $here.Substring($top.Length) })) {
		$scope = "$root/node_modules/@SCOPE@"
		$own = [IO.Path]::Combine($scope, @(@((Get-Item -LiteralPath "$scope/harness").Target; 'harness') -match '.')[0])
		foreach ($folder in $scope, "$own/..", "$own/node_modules/@SCOPE@", "$own/../node_modules/@SCOPE@") {
			foreach ($platform in @PLATFORMS@) {
				$file = [IO.Path]::GetFullPath("$folder/harness-$platform/bin/harness$exe")
				if (!(Test-Answer $file)) { continue }
				$null = [IO.Directory]::CreateDirectory((Split-Path $copy))
				[IO.File]::Copy($file, "$copy.$PID", $true)
				Move-Item -Force -LiteralPath "$copy.$PID" $copy
				Remove-Item -Force -LiteralPath "$copy.$PID"
				return $file
			}
		}
	}
	Remove-Item -Force -LiteralPath $copy
}
if (!$gate) { $gate = Find-Package }
