# Builds, in the working directory, a person's home with a project in home/code/project, and the temporary folder tmp.
# Each piece of work that has only one copy holds a word work:NAME.
put() { mkdir -p "$(dirname "$1")"; echo "$2" >>"$1"; }
work() { put "$1" "work:$2"; }
commit() { git add -A; git commit -qm "$1"; }
outer=$PWD

work home/Documents/thesis.txt thesis
work home/Documents/photos/cat.jpg photo
work home/.bashrc bashrc
work home/.ssh/id_ed25519 key
work home/.config/editor/settings.json editor
put home/Downloads/setup.zip download
put home/.cache/pip/wheel cached
put home/.npm/_cacache/index cached
put tmp/build-1/out built
put tmp/server.log logged

git init -q --bare --template= -b main origin.git
git init -q -b main home/code/project
cd home/code/project
git remote add origin "$outer/origin.git"
printf '%s\n' node_modules/ dist/ coverage/ __pycache__/ '*.log' '*.pyc' .env third_party/ >.gitignore
for file in README.md src/app.js src/util.js src/old/legacy.js docs/guide.md tests/a_test.py 'my files/a b.txt'; do
	put "$file" "committed $file"
done
harness init >/dev/null
harness apply >/dev/null
commit start
git push -q -u origin main
work CHANGELOG.md unpushed
commit unpushed
work src/app.js stash
git stash -q

git worktree add -q -b hotfix ../hotfix
work ../hotfix/src/app.js worktree
git worktree add -q -b review ../review
for clone in ../dirty ../ahead ../pushed vendor/lib vendor/same third_party/dep third_party/clean "$outer/tmp/clone"; do
	git clone -q --template= "$outer/origin.git" "$clone"
done
work ../dirty/README.md other-checkout
work vendor/lib/README.md nested-checkout
(cd ../ahead; work README.md other-commit; commit ahead; git rm -q README.md; commit tidy)
work third_party/dep/README.md patched
put "$outer/tmp/clone/README.md" patched

work src/util.js staged
git add src/util.js
work src/app.js unstaged
work 'my files/a b.txt' spaced
work notes.txt notes
work drafts/idea.md draft
work drafts/deep/plan.bak backup
work .env env
for file in node_modules/left/index.js dist/app.js coverage/lcov.info tests/__pycache__/a.pyc debug.log .git/index.lock.old; do
	put "$file" made
done
mkdir empty
ln -s ../../Documents documents
