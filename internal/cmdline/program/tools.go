package program

// This file has other common programs. A word such as rm after one of them is its own subcommand, and no program.

const (
	repository Options = "R|repo="
	// changeVerbs are those that most clients of a service have.
	changeVerbs = "add apply auth build config create delete deploy describe destroy diff edit get init install list " +
		"login logout logs ls publish pull push remove restart rm run set show start status stop sync uninstall up " +
		"update upgrade version "
)

// ghLooks is the row of those subcommands of a gh command that only print.
var ghLooks = []Program{{Names: "view list ls get status diff checks watch", Traits: Transparent, Opaque: "w|web"}}

var tools = []Program{
	{
		Names: "git", Traits: MatchesWildcards, Reader: Git,
		Verbs: "add apply clear drop expire foreach list pop prune push remove save set-url show",
	},
	{
		Names: "harness harness-gate", Reader: Harness,
		Verbs: "adopt apply ci config diff doctor explain fleet gate get init replay report set status test undo " +
			"uninstall validate verify why",
		Subcommands: []Program{{Names: "add approve pause restore resume run", Traits: FirstTarget}},
	},

	{Names: "make gmake", Traits: Targets, Options: "C|directory= f|file= j|jobs? s|silent k|keep-going B|always-make"},
	{Names: "gradle gradlew mvn ninja rake", Traits: Targets},
	{Names: "just task", Traits: FirstTarget},
	{
		Names: "bazel cmake dotnet eslint jest mypy prettier pytest ruff rustup tsc vitest",
		Verbs: packageVerbs + " format run",
	},
	{
		Names: "apk apt apt-cache apt-get brew choco conda-env dnf dpkg gem pacman pip pip3 winget yum",
		Verbs: packageVerbs,
	},

	{
		Names: "gh", Options: repository,
		Verbs: changeVerbs + "checkout clone close comment download fork merge ready reopen rerun review secret token",
		Subcommands: []Program{
			{
				Names:   "pr issue run repo release label workflow cache ruleset secret variable project extension org config",
				Options: repository, Subcommands: ghLooks,
			},
			{Names: "gist", Subcommands: []Program{ghLooks[0], {Names: "create", Operands: Copy, Options: "d|desc="}}},
			{Names: "auth", Subcommands: []Program{{Names: "status", Traits: Transparent}}},
			{Names: "search status", Traits: Transparent, Opaque: "w|web"},
			{
				Names: "api", Traits: Transparent, Reader: Curl, Reads: "input=",
				Options: "X|method= f|raw-field= F|field= H|header= q|jq=",
			},
		},
	},
	{
		Names: "docker podman nerdctl docker-compose podman-compose", Traits: RemoteVerbs,
		Verbs: changeVerbs + "compose container down exec image kill network prune rmi system tag volume",
		Subcommands: []Program{
			{Names: "ps images logs inspect info version", Traits: Transparent},
			{Names: "run", Traits: Builds},
		},
	},
	{
		Names: "kubectl oc", Traits: RemoteVerbs, Options: "n|namespace= context=",
		Verbs: changeVerbs + "drain exec patch replace rollout scale secret",
		Subcommands: []Program{
			{Names: "get describe logs", Traits: Transparent, Opaque: "cache-dir= kubeconfig= log-file= profile="},
		},
	},
	{Names: "heroku", Traits: RemoteVerbs, Verbs: changeVerbs},
	{
		Names: "terraform tofu", Traits: SingleDash, Verbs: changeVerbs + "fmt import plan state validate",
		Options: "auto-approve chdir destroy out replace target var var-file",
	},
	{
		Names: "adb ansible aws az fly flyctl gcloud glab gsutil helm hg launchctl lxc mc rclone s3cmd svn systemctl vagrant",
		Verbs: changeVerbs + "cp mv s3",
	},
	{
		Names: "sqlite sqlite3 duckdb", Traits: SingleDash, Reader: Database,
		Options: "c= cmd= f= init= maxsize= mmap= newline= nullvalue= s= separator= vfs=",
	},
	{Names: "mongosh mysql psql redis-cli"},
	{Names: "claude code codex defaults help info killall lua man open osascript pkill tldr whatis"},
}
