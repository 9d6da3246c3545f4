import {chmodSync, existsSync, mkdirSync} from 'node:fs'
import {expect} from 'chai'
import {judge} from '../../src/kit/src/private/policy/judge.ts'
import {lossesOf} from '../../src/kit/src/private/policy/losses/losses.ts'
import {localHost} from '../../src/kit/src/private/sandbox/command-host.ts'
import {Project, scratchFolder} from '../support/cli.ts'

const linesOf = (text: string) => text.trim().split(/\s*\n\s*/)

async function losses(project: Project, command: string, {policy = {}, writable = [] as string[]} = {}) {
  const {root, home, env} = project
  const host = localHost({env, directories: {home, state: project.state}, config: {}, workspace: {root}})
  const verdict = await judge(command, {root, cwd: root, home, policy})
  return lossesOf(verdict, {host, containedGit: host.askGit, root, writable, isCopy: false, isOwn: async () => false})
}

async function thatAsk(project: Project, commands: string[]) {
  const found = await Promise.all(commands.map((command) => losses(project, command)))
  return commands.filter((_, index) => found[index].length > 0)
}

/** Everything is committed, and tools have left their by-products. */
function tidy() {
  const project = new Project({
    ...{'.gitignore': 'node_modules\ndist\n*.db\n', 'src/a.js': 'a', 'src/b.js': 'b', 'src/build/c.js': 'c'},
    ...{'node_modules/x/index.js': '', 'dist/out.js': '', 'docs/guide.md': ''},
  }).commit()
  project.write({'coverage/index.html': '', 'src/__pycache__/a.pyc': '', 'test.log': ''})
  mkdirSync(project.path('empty'))
  project.git('branch', 'merged')
  project.git('config', 'alias.nuke', 'reset --hard')
  return project
}

function atWork() {
  const project = tidy()
  project.git('checkout', '-qb', 'unmerged')
  project.write({'docs/guide.md': 'more'}).git('commit', '-qam', 'Only here')
  project.git('checkout', '-q', 'main')
  project.write({'src/b.js': 'stashed'}).git('stash')
  project.write({'src/build/c.js': 'staged'}).git('add', 'src/build/c.js')
  return project.write({'src/a.js': 'edited', 'notes.txt': 'mine', 'feature/new.js': 'new', 'local.db': 'rows'})
}

const NEVER = linesOf(`
  rm -rf node_modules
  rm -rf dist coverage node_modules/.cache && npm install
  rm -f dist/*.js test.log
  rm src/b.js
  rm -rf docs empty absent
  mv src/b.js src/d.js
  mv notes.txt docs/
  mv src/a.js src/renamed.js
  cp src/a.js src/b.js
  git mv src/b.js src/d.js
  git rm -f src/b.js
  git rm --cached src/a.js
  git commit -am 'git reset --hard'
  git add .gitignore && git stash -u
  git stash pop
  git checkout -b topic
  git checkout unmerged
  git checkout -- src/b.js src/build
  git restore --staged src/build/c.js
  git reset HEAD~1
  git clean -nfd
  git clean -fd docs
  git branch -d unmerged
  git branch -D merged
  rm -f .git/index.lock
  find . -name '*.pyc' -delete
  find . -type d -name __pycache__ -exec rm -rf {} +
  find . -name '*.orig' -o -name '*.log' | xargs rm -f
  find . -type d -empty -delete
  d=$(mktemp -d); cp notes.txt "$d"; rm -rf "$d"
  rm -rf /tmp/scratch "$TMPDIR/x"
  cd dist && rm -rf *
  sed -i s/a/b/ src/a.js
  echo more >> notes.txt
  npm test > test.log 2>&1
  echo 'rm -rf .git'
`)

const WITH_WORK = linesOf(`
  git reset --hard
  git reset -q --har HEAD
  git -C src -c a.b=c reset --hard
  git nuke
  git checkout -- .
  git checkout .
  git checkout src/a.js
  git checkout HEAD -- src/build
  git checkout -f unmerged
  git switch --discard-changes unmerged
  git restore src
  git restore -SW src/build/c.js
  git restore '*.js'
  git clean -f
  git clean -fd
  git clean -fdX
  git rm -rf src
  git stash drop
  git stash clear
  git branch -D unmerged
  git branch --delete --force merged unmerged
  git branch -f unmerged main
  git checkout -B unmerged
  git update-ref -d refs/heads/unmerged
  rm notes.txt
  rm -rf feature
  rm -r src
  rm -rf *
  rm local.db
  cd feature && rm new.js
  /bin/rm -- ./feature/../notes.txt
  sh -c 'cd src; rm a.js'
  timeout 5 env A=1 rm notes.txt
  npx rimraf feature
  f=notes.txt; rm "$f"
  rm -rf "$UNKNOWN"
  for f in *.txt; do rm $f; done
  git ls-files -o | xargs rm
  find . -name '*.txt' -delete
  find feature -type f -exec rm {} +
  find src ! -name '*.pyc' -delete
  mv notes.txt /tmp/
  mv notes.txt x && rm x
  mv src/b.js src/a.js
  cp docs/guide.md notes.txt
  echo > notes.txt
  true | tee src/a.js
  truncate -s 0 local.db
  rsync -a --delete docs/ feature/
`)

const ALWAYS = linesOf(`
  rm -rf .git
  rm -rf .git/objects
  rm -rf .
  mv .git /tmp/away
  git reflog expire --expire=now --all
  git gc --prune=now
  git stash && git stash drop
  echo '*' >> .gitignore
  sed -i /db/d .gitignore
  rm .terminal221bignore
  cp x .claude/settings.json
`)

describe('work that a contained command would destroy', () => {
  const all = [...NEVER, ...WITH_WORK, ...ALWAYS]

  it('is found only where there is some to lose', async () => {
    expect(await thatAsk(atWork(), all)).to.eql([...WITH_WORK, ...ALWAYS])
    expect(await thatAsk(tidy(), all)).to.eql(ALWAYS)
  })

  it('is named, and left to an allow rule that covers its part', async () => {
    const project = atWork()
    expect(await losses(project, 'npm test && git clean -fd')).to.eql([
      '`git clean -fd` discards work that is not committed: `feature/new.js`, `notes.txt`.',
    ])
    expect(await losses(project, 'npm test && git clean -fd', {policy: {allow: ['git clean -fd']}})).to.eql([])
  })

  it('includes commits that a hard reset would leave on no branch', async () => {
    const project = tidy().write({'src/a.js': 'second'})
    project.git('commit', '-qam', 'Second')
    expect(await losses(project, 'git reset --hard HEAD~1')).to.match(/drops 1 commit/)
    project.git('tag', 'kept')
    expect(await losses(project, 'git reset --hard HEAD~1')).to.eql([])
  })

  it('is every file but by-products where there is no repository, in a granted folder too', async () => {
    const other = scratchFolder()
    const project = new Project({'src/a.js': '', 'node_modules/x.js': ''}).write({'mine.txt': ''}, other)
    expect(await thatAsk(project, ['rm -rf node_modules', 'rm -rf src', `rm -r ${other}`])).to.eql(['rm -rf src'])
    expect(await losses(project, `rm -r ${other}`, {writable: [other]})).to.match(/mine\.txt/)
  })

  it('is found in a submodule and a nested repository', async () => {
    const project = tidy()
    project.git('-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', tidy().root, 'libs/sub')
    project.git('commit', '-qm', 'Add a submodule')
    expect(await losses(project, 'rm -rf libs')).to.eql([])
    project.write({'libs/sub/src/a.js': 'edited'}).git('clone', '-q', '.', 'clone')
    const commands = ['rm -rf libs', 'git submodule deinit -f libs/sub', 'git -C libs/sub checkout .', 'rm -rf clone']
    expect(await thatAsk(project, commands)).to.eql(commands)
  })

  it('is looked for without running a filter of the project’s', async () => {
    const project = new Project({
      '.gitattributes': '*.js filter=x\n',
      'a.js': 'a',
      'filter.sh': '#!/bin/sh\ntouch ran; cat',
    })
    chmodSync(project.commit().path('filter.sh'), 0o755)
    project.git('config', 'filter.x.clean', './filter.sh')
    project.git('config', 'filter.x.required', 'true')
    expect(await losses(project.write({'a.js': 'b'}), 'rm a.js')).to.match(/`a\.js`/)
    expect(existsSync(project.path('ran'))).to.equal(false)
  })
})
