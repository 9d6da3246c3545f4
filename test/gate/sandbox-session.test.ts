import {existsSync, mkdirSync, readdirSync, renameSync, symlinkSync} from 'node:fs'
import {join} from 'node:path'
import {expect} from 'chai'
import {Project, scratchFolder} from '../support/cli.ts'
import {needsPrograms} from '../support/programs.ts'
import {commandEvents, failureOf, markedSleep, sessionOf, until} from './support.ts'

const SERVER = `node -e "http.createServer((_, r) => r.end('served')).listen(39217, '127.0.0.1', () => console.log('up'))"`

describe('one sandbox for the session', () => {
  needsPrograms('bwrap', 'nsenter', 'curl')

  it('keeps /tmp from command to command, from other sessions, and no longer than the session', async () => {
    const project = new Project()
    const {run, finish} = await sessionOf(project)
    await run('echo kept > /tmp/note-221b')
    expect((await run('cat /tmp/note-221b', {readOnly: true})).stdout).to.equal('kept\n')
    expect(existsSync('/tmp/note-221b')).to.equal(false)
    const other = await sessionOf(project)
    expect((await other.run('test -e /tmp/note-221b')).status).to.equal(1)
    finish()
    other.finish()
    await until(() => readdirSync(join(project.state, 'sandbox/sessions')).length === 0)
  })

  it("keeps what tools write to any cache for the session, and leaves the user's as they were", async () => {
    const project = new Project()
    const old = {'.cache/some-tool/old': 'old ', '.gradle/old': 'old ', '.m2/old': 'old ', '.cargo/bin/old': ''}
    project.write({...old, '.cache/huggingface/token': 'hush'}, project.home)
    const {run} = await sessionOf(project)
    await run('cd; for d in .cache/some-tool .gradle .m2; do printf "new " >> $d/old; done; mkdir .cache/other')
    const {output} = await run(
      'cd; cat .cache/some-tool/old .gradle/old .m2/old .cache/huggingface/token; ls -d .cache/o*',
    )
    expect(output).to.equal('old new old new old new .cache/other\n')
    expect(readdirSync(join(project.home, '.cache'))).not.to.include('other')
    expect((await run('touch ~/.cargo/bin/installed')).warnings.join()).to.include('.cargo/bin/installed')
  })

  it('runs a server in the background, for later commands and for a browser', async () => {
    const project = new Project()
    const {run, jobs} = await sessionOf(project)
    const {job, output} = await run(SERVER, {background: true})
    let said = output
    while (!said) said = (await jobs.read(job, {waitMs: 50})).output
    expect([said, (await jobs.read(job)).output]).to.deep.equal(['up\n', ''])
    expect((await run('curl -s localhost:39217')).stdout).to.equal('served')
    expect(await jobs.list()).to.deep.equal([{id: 1, command: SERVER, status: undefined, ports: [39217]}])
    expect(await (await fetch((await jobs.forward(39217)).replace('localhost', '127.0.0.1'))).text()).to.equal('served')

    await jobs.stop(job)
    expect(await jobs.read(job)).to.include({status: 130})
    expect((await run('curl -s localhost:39217')).status).to.equal(7)
    const events = commandEvents(project).filter(({id}) => id === 1)
    expect(events).to.have.length(2)
    expect({...events[0], ...events[1]}).to.include({background: true, ended: 'interrupted', unwatched: true})
    expect((await failureOf(jobs.read(9))).code).to.equal('not_found')
  })

  it('gives the ordinary result of a job that ends at once', async () => {
    const {run, jobs} = await sessionOf(new Project())
    expect(await run('echo no; exit 3', {background: true}))
      .to.include({status: 3, output: 'no\n'})
      .and.not.have.property('job')
    expect(await jobs.list()).to.deep.equal([])
  })

  it('ends its jobs with the run, and one that could otherwise read a hidden file that was replaced', async () => {
    const project = new Project({'.env': 'A=1'})
    const {run, jobs, finish} = await sessionOf(project)
    const {job} = await run('sleep 300', {background: true})
    renameSync(project.write({saved: 'A=2'}).path('saved'), project.path('.env'))
    expect((await jobs.read(job, {waitMs: 60_000})).warnings.join()).to.include('.env was replaced')

    const sleeper = markedSleep()
    await run(sleeper.command, {background: true})
    await until(sleeper.isRunning)
    finish()
    await until(() => !sleeper.isRunning())
  })

  describe('paths outside the workspace', () => {
    it('are writable if the config or the request says so, but not for a read-only command', async () => {
      const project = new Project()
      const [listed, granted] = ['listed', 'granted/new'].map((name) => join(project.home, name))
      mkdirSync(listed)
      project.userConfig({sandbox: {writable: ['~/listed', '~/absent']}})
      const {run} = await sessionOf(project)
      expect((await run(`touch ${listed}/a ${granted}/b`, {writable: [granted]})).status).to.equal(0)
      expect(commandEvents(project)[0].writable).to.deep.equal([listed, granted])
      const {status, warnings} = await run(`touch ${granted}/c`)
      expect([status, warnings.length]).to.deep.equal([1, 1])
      expect(warnings[0]).to.include(`${granted}/c`).and.include('--add-dir')
      expect((await run(`touch ${listed}/d`, {readOnly: true})).status).to.equal(1)
    })

    it('are refused if they hold credentials, our settings or, through a link, the whole home', async () => {
      const project = new Project().userConfig({})
      project.write({'.cargo/credentials.toml': 'hush'}, project.home)
      const {run} = await sessionOf(project)
      const link = join(scratchFolder(), 'link')
      symlinkSync(project.home, link)
      for (const path of [join(project.home, '.config'), join(project.home, '.cargo'), link, '/'])
        expect((await failureOf(run(':', {writable: [path]}))).code, path).to.equal('path_refused')
    })
  })

  it('says what it hid or blocked, and nothing when it did neither', async () => {
    const project = new Project({a: ''})
    project.write({'.aws/credentials': 'hush', '.bashrc': ''}, project.home)
    const {run} = await sessionOf(project, {DEPLOY_TOKEN: 'abcdefgh'})
    const expected = {
      'cat ~/.aws/credentials': /\.aws\/credentials.*sandbox\.readable/,
      'echo "$DEPLOY_TOKEN"': /DEPLOY_TOKEN.*sandbox\.env/,
      'touch ~/x || true': /\/x, outside the workspace.*sandbox\.writable/,
      'git init -q inner': /^$/,
      'mv inner other': /a repository.*yourself/,
      'sleep 100 &': /background: true/,
      'echo "Cannot connect to the Docker daemon"; false': /Docker.*yourself/,
      'ls /usr/bin /tmp a; cat missing': /^$/,
      'sleep 0 & wait': /^$/,
    }
    for (const [command, pattern] of Object.entries(expected))
      expect((await run(command)).warnings.join('\n'), command).to.match(pattern)
  })
})
