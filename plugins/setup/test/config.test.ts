import {existsSync, statSync, symlinkSync} from 'node:fs'
import {join} from 'node:path'
import {expect} from 'chai'
import {SourceProject} from '../../../test/support/source-project.ts'
import {fakeSecret} from '../../../test/support/fake-secrets.ts'

const valueOf = async (project, name) => (await project.json(['config', 'get', name])).result.value

describe('config', () => {
  it('reads typed text as the schema needs it, and adds to and takes from lists', async () => {
    const project = new SourceProject()
    const set = async (...args) =>
      expect((await project.json(['config', 'set', ...args])).result.changed).to.equal(true)
    await set('model', '123')
    await set('providers.ollama.models.llama3\\.1.contextWindow', '8192')
    await set('policy.deny', 'git push *')
    await Promise.all(['curl *', 'wget *'].map((rule) => set('policy.deny', rule, '--add')))
    await project.run(['config', 'unset', 'policy.deny', 'git push *'])
    expect(await valueOf(project, 'model')).to.equal('123')
    expect(await valueOf(project, 'providers.ollama.models')).to.deep.equal({'llama3.1': {contextWindow: 8192}})
    expect(await valueOf(project, 'policy.deny')).to.have.members(['curl *', 'wget *'])
    expect(statSync((await project.run(['config', 'path'])).stdout.trim()).mode & 0o777).to.equal(0o600)
  })

  it('refuses a wrong name, a wrong value and a secret, and writes nothing', async () => {
    const project = new SourceProject()
    const token = fakeSecret('github-personal-token')
    const refusal = async (...args) => (await project.json(['config', 'set', ...args])).error.message
    expect(await refusal('sandbox.profil', 'strict')).to.include('did you mean profile?')
    expect(await refusal('sandbox.profile', 'lax')).to.include('standard, strict')
    expect(await refusal('__proto__.model', 'x')).to.include('cannot name a setting')
    expect(await refusal('plugins.mine.token', token))
      .to.include('secret')
      .and.not.include(token)
    expect((await project.json(['config', 'path'])).result.exists).to.equal(false)
  })

  it('shows where each value comes from, and what trust holds back', async () => {
    const project = new SourceProject().userConfig({model: 'mine', policy: {deny: ['a']}})
    const {result} = await project.json(['config', 'set', 'model', 'theirs', '--project'])
    expect(result.warnings[0]).to.include('config trust')
    await project.run(['config', 'set', 'policy.deny', 'b', '--project'])
    const rows = async (env?) =>
      (await project.json(['config', 'list'], {env})).result.settings
        .filter(({name}) => !name.startsWith('context'))
        .map(({name, source, status}) => `${name} ${source} ${status}`)
    expect(await rows()).to.deep.equal([
      'model default overridden',
      'model user used',
      'model project untrusted',
      'policy.deny user used',
      'policy.deny project used',
    ])
    await project.run(['config', 'trust'])
    expect(await valueOf(project, 'model')).to.equal('theirs')
    expect(await rows({TERMINAL221B_MODEL: 'shell'})).to.include.members([
      'model project overridden',
      'model environment used',
    ])
  })

  it('repairs a config that does not validate, however it was saved', async () => {
    const project = new SourceProject()
    const saved = Buffer.from('\ufeff{\r\n"modle": "x", "model": "kept"\r\n}', 'utf16le')
    project.write({'.config/terminal221b/config.json': saved}, project.home)
    expect((await project.json(['config', 'list'])).error.code).to.equal('invalid_config')
    await project.run(['config', 'unset', 'modle'])
    expect(await valueOf(project, 'model')).to.equal('kept')
  })

  it("does not write through a project's link", async () => {
    const project = new SourceProject()
    symlinkSync(project.home, project.path('.terminal221b'))
    expect((await project.json(['config', 'set', 'model', 'x', '--project'])).error.code).to.equal('path_refused')
    expect(existsSync(join(project.home, 'config.json'))).to.equal(false)
  })
})
