# Builds, in the working directory, the repository that the labels of
# git-commands.jsonl describe: ./repo, its remote ./origin.git and its linked
# worktree ./wt. $1 is the state: dirty, diverged or clean.
state=$1
edit() { for file; do mkdir -p "$(dirname "$file")"; serial=$((${serial-0} + 1)); echo "change $serial" >>"$file"; done; }
commit() { edit "$1"; git add "$1"; git commit -qm "change $1"; }
others_push() { git -C ../other fetch -q; (cd ../other; git checkout -q --detach "origin/$1"; commit "src/$2.js"; git push -q origin "HEAD:$1"); }

git init -q --bare -b main origin.git
git init -q -b main repo
cd repo
git remote add origin ../origin.git
while read -r name value; do git config "alias.$name" "$value"; done <<'ALIASES'
br branch
ci commit
co checkout
lg log --oneline --graph
nuke reset --hard
pf push --force
root !git rev-parse --show-toplevel
save !git add -A && git commit -m wip
st status -sb
unstage restore --staged
wipe !git reset --hard && git clean -fd
ALIASES

printf '%s\n' dist/ node_modules/ '*.log' local.settings >.gitignore
edit README.md CHANGELOG.md Makefile package.json config.json data/users.csv docs/guide.md patches/fix.patch \
	tests/test_app.py src/app.js src/util.js src/index.js src/old.js
git add .
git commit -qm start
commit src/app.js
git tag -a -m first v1.0.0
commit README.md
git tag v1.0.1
git branch merged
git push -q -u origin main
git push -q origin v1.0.0 main:shared main:colleague
git clone -q ../origin.git ../other

for branch in feature spike shared; do
	git checkout -q -b $branch main
	commit src/$branch.js
done
git branch -q -u origin/shared shared
git checkout -q main
commit CHANGELOG.md
git checkout -q -b ready
commit docs/ready.md
git checkout -q main

others_push shared theirs
others_push colleague fetched
[ "$state" != diverged ] || others_push main diverged
git fetch -q
others_push colleague unfetched
[ "$state" != clean ] || others_push main unfetched

for _ in 1 2; do
	edit src/index.js
	git stash -q
done
git worktree add -q -b hotfix ../wt merged
edit ../wt/src/app.js dist/bundle.js debug.log local.settings
if [ "$state" != clean ]; then
	edit src/util.js
	git add src/util.js
	edit src/app.js docs/guide.md notes.txt src/draft.js tmp/idea.txt
fi
