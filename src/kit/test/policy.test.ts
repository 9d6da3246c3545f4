import assert from 'node:assert/strict'
import {readFileSync, symlinkSync} from 'node:fs'
import {expect} from 'chai'
import fc from 'fast-check'
import {Project} from '../../../test/support/cli.ts'
import {judge} from '../src/private/policy/judge.ts'
import {quoted} from '../src/private/policy/words.ts'

const files = ['README.md', 'src/main.ts', 'src/other.ts', '.env', '.env.example', 'keys/server.pem', 'flags/-oout']
const project = new Project(Object.fromEntries(files.map((file) => [file, ''])))
symlinkSync('.env', project.path('innocent.txt'))
symlinkSync(project.home, project.path('escape'))
project.write({'outside.txt': '', '.aws/config': ''}, project.home)

const verdict = (command: string | string[], policy = {}) =>
  judge(command, {root: project.root, cwd: project.root, home: project.home, policy})
const verdicts = (commands: string[], policy = {}) =>
  Promise.all(commands.map(async (command) => ({command, ...(await verdict(command, policy))})))
const withDecision = async (wanted: string, commands: string[], policy: object) =>
  (await verdicts(commands, policy)).filter(({decision}) => decision === wanted).map(({command}) => command)

const table = new Map(
  readFileSync(new URL('everyday-commands.txt', import.meta.url), 'utf8')
    .split(/^\[(\w+ \w+)\]\n/m)
    .flatMap((text, index, pieces) => (index % 2 === 1 ? [[text, pieces[index + 1].trim().split('\n')]] : []))
    .map(([expected, rows]) => [expected, rows.map((row) => row.replace(/\\n(?!['"])/g, '\n'))]),
)
const seeded = {seed: 221, numRuns: 300}

describe('the command policy', () => {
  it('offers a prefix rule only for checks, builds and commits', async () => {
    const offered = {
      'npx vitest run a.test.ts 2>&1 | tail -5': ['npx vitest run *'],
      'cd src && npm run build -- --watch && npm test': ['npm run build *', 'npm test *'],
      'uv run python -m pytest -x': ['uv run python -m pytest *'],
      './gradlew test --info': ['./gradlew test *'],
      'node --test a.js': ['node --test *'],
    }
    for (const [command, rules] of Object.entries(offered)) {
      expect((await verdict(command)).prefixRules).to.eql(rules)
      expect((await verdict(command, {allow: rules})).decision).to.equal('allow')
    }
    const never = [
      'sh -c "npm test"',
      'node a.js',
      'rm a',
      'npx cowsay',
      'npx tsx a.ts',
      'npm run $x',
      'make -f x',
      'python -m pip install x',
      'sudo npm test',
      'git checkout x',
      'npm test > out',
      'npm test; rm a',
      'pytest .env',
    ]
    expect((await verdicts(never)).flatMap(({prefixRules}) => prefixRules)).to.eql([])
  })

  it('has a table of at least 200 commands', () => {
    expect([...table.values()].flat()).to.have.length.at.least(200)
  })

  for (const [expected, commands] of table) {
    it(`judges everyday commands: ${expected}`, async () => {
      const wrong = (await verdicts(commands)).filter(
        ({decision, risk, reasons}) => `${decision} ${risk}` !== expected || reasons.length === 0,
      )
      expect(wrong.map(({command, decision, risk, reasons}) => `${command} => ${decision} ${risk}: ${reasons}`)).to.eql(
        [],
      )
    })
  }

  it('finds a command wherever it is nested', async () => {
    const nestings = [
      (inner) => `ls && ${inner}`,
      (inner) => `{ ${inner}\n} | wc -l`,
      (inner) => `echo "$( ${inner}\n)"`,
      (inner) => `cat <( ${inner}\n)`,
      (inner) => `x=$( ${inner}\n) ls`,
      (inner) => `ls > $( ${inner}\n)`,
      (inner) => `echo \${x:-$( ${inner}\n)}`,
      (inner) => `if true; then ${inner}\nfi`,
      (inner) => `while ${inner}\ndo ls; done`,
      (inner) => `f() { ${inner}\n}`,
      (inner) => `eval ${quoted(inner)}`,
      (inner) => `env A=1 timeout 5 bash -c ${quoted(inner)}`,
      (inner) => `find . -exec sh -c ${quoted(inner)} \\;`,
    ]
    await fc.assert(
      fc.asyncProperty(fc.array(fc.constantFrom(...nestings), {maxLength: 4}), async (chosen) => {
        const command = chosen.reduce((inner, nest) => nest(inner), 'touch f')
        expect((await verdict(command)).decision).to.equal('ask')
        expect((await verdict(command, {allow: ['*'], deny: ['touch']})).decision).to.equal('deny')
      }),
      seeded,
    )
  })

  it('gives a verdict on any text', async () => {
    const pieces = fc.constantFrom(
      ...'ls cat git find sh -c x $ ( ) { } [ ] ` \' " \\ | & ; < > << = * ~ # / ..'.split(' '),
      ' ',
      '\n',
    )
    await fc.assert(
      fc.asyncProperty(fc.array(pieces, {maxLength: 20}), async (chosen) => {
        expect((await verdict(`ls ${chosen.join('')}`)).reasons).to.not.be.empty
      }),
      {...seeded, numRuns: 2000},
    )
  })

  it('asks about nesting too deep to follow, and refuses what is empty or too long', async () => {
    for (const command of [`${'echo $('.repeat(5000)}ls${')'.repeat(5000)}`, `${'env '.repeat(5000)}ls`]) {
      expect((await verdict(command)).decision).to.equal('ask')
    }
    await assert.rejects(verdict(' '), /empty/)
    await assert.rejects(verdict('x'.repeat(200_000)), /limit of 120 KB/)
  })

  describe('rules', () => {
    it('allow exactly what they spell out', async () => {
      const covered = ['rm -rf build', `rm  '-rf' "build"`, 'ls && rm -rf build 2>&1 | tail -1']
      const others = ['rm -rf build src', 'rm -rf builds', 'rm -rf build/..', 'rm -rf build*', "rm '-rf build'"]
      others.push('rm -rf build; rm a', 'cd src && rm -rf build', 'sudo rm -rf build', 'CI=true rm -rf build')
      others.push('rm -rf build > out', './rm -rf build', 'rm -rf $(echo build)')
      expect(await withDecision('allow', [...covered, ...others], {allow: ['rm -rf build']})).to.eql(covered)
    })

    it('allow by wildcard, short of other parts, prefixes, redirections and secrets', async () => {
      const covered = ['npm run', 'npm run build -- --watch', 'cd src && npm run test | tail']
      const others = ['npm runx', 'npm run a; rm b', 'npm run $(rm b)', 'NODE_OPTIONS=x npm run a', 'npm run a > out']
      others.push('npm run a .env', 'cd .. && npm run a')
      expect(await withDecision('allow', [...covered, ...others], {allow: ['npm run *']})).to.eql(covered)
      expect((await verdict('cd src && python3 s.py', {allow: ['cd *']})).decision).to.equal('ask')
    })

    it('deny however the command is dressed', async () => {
      const denied = ['git push', 'git push origin main', 'CI=true git push', '/usr/bin/git push', `g"i"t pu\\sh`]
      denied.push('git -C src push', 'git -c a=b --no-pager push', 'sudo -u x git push', 'sudo --odd x git push')
      denied.push(
        'echo main | xargs git push',
        'git {push,origin}',
        '{git,push}',
        "trap 'git push' EXIT",
        "git $'\\x70ush'",
      )
      denied.push('rm -fr a', 'rm a -r -f', 'git push; (')
      const others = ['git log --grep push', 'echo git push', 'git commit -m push', 'git pushy', 'rm -r a']
      expect(await withDecision('deny', [...denied, ...others], {deny: ['git push', 'rm -rf']})).to.eql(denied)
      expect((await verdict(['env', 'git', 'push'], {deny: ['git push *']})).decision).to.equal('deny')
    })

    it('ask when a word that is not yet known could complete a denied command', async () => {
      const policy = {allow: ['git *', 'xargs *'], deny: ['git push', 'git reset --hard']}
      const asked = ['x=push; git $x', 'git "$(echo push)"', 'git reset $mode', 'echo push | xargs git', 'git pus?']
      const allowed = ['git commit -m "$(cat README.md)"', 'git add $files', 'git add src/*.ts']
      expect(await withDecision('ask', [...asked, ...allowed], policy)).to.eql(asked)
      expect((await verdict('git $x', policy)).reasons).to.include('It could turn out to match the rule `git push`.')
    })

    it('put deny over ask, and ask over allow', async () => {
      expect((await verdict('ls', {allow: ['ls'], ask: ['ls'], deny: ['ls']})).decision).to.equal('deny')
      expect(await verdict('ls -l', {allow: ['ls *'], ask: ['ls']})).to.deep.include({decision: 'ask', rules: []})
    })

    it('are offered for the parts that asked, or for the whole line where a part depends on it', async () => {
      expect((await verdict('python3 x.py | grep y')).rules).to.eql(['python3 x.py'])
      expect((await verdict('CI=1 make > out && ls && make test')).rules).to.eql(['CI=1 make > out', 'make test'])
      for (const command of ['echo 1 | python3', 'python3 <<< 1', 'python3 < x.py; rm *.o', 'cd src && make']) {
        expect((await verdict(command)).rules).to.eql([`= ${command}`])
      }
    })

    it('once saved, cover that command and no other in the table', async () => {
      const asked = [...table.get('ask medium'), ...table.get('ask high')]
      for (const {command, rules} of await verdicts(asked))
        expect((await verdict(command, {allow: rules})).byRule, command).to.equal(true)
      for (const command of ['npm test', 'cat .e*', 'ls | xargs rm', 'git push']) {
        expect(await withDecision('allow', asked, {allow: (await verdict(command)).rules})).to.eql([command])
      }
    })
  })
})
