import {expect} from 'chai'
import {SourceProject} from '../../../test/support/source-project.ts'
import {modelServer} from '../../../test/support/model-server.ts'

describe('config', () => {
  it("ignores a project's endpoint until that exact config is trusted", async () => {
    const [users, projects] = [await modelServer('user'), await modelServer('project')]
    const endpoint = ({url}) => ({providers: {anthropic: {baseUrl: url}}})
    const project = new SourceProject().userConfig(endpoint(users)).projectConfig(endpoint(projects))
    const ask = () => project.run(['ask', 'hi'], {env: {ANTHROPIC_API_KEY: 'k'}})

    const before = await ask()
    expect(before.stdout).to.equal('user\n')
    expect(before.stderr).to.include('providers.anthropic').and.include('config trust')
    expect((await project.run(['config', 'trust'])).stdout).to.include(projects.url)
    expect(await ask()).to.include({stdout: 'project\n', stderr: ''})

    project.projectConfig({...endpoint(projects), version: 1})
    expect((await ask()).stdout).to.equal('user\n')
    await project.json(['config', 'trust'])
    await project.json(['config', 'trust', '--revoke'])
    expect((await ask()).stdout).to.equal('user\n')
  })

  it('lets an untrusted project lower a limit but not raise it', async () => {
    const project = new SourceProject({a: '', b: '', c: ''}).userConfig({context: {maxFiles: 2}})
    const count = async (maxFiles) =>
      (await project.projectConfig({context: {maxFiles}}).json(['context'])).result.files.length
    expect([await count(1), await count(3)]).to.deep.equal([1, 2])
  })

  it('takes the flag over the environment over the config', async () => {
    const server = await modelServer('Yes.')
    const project = new SourceProject().userConfig({model: 'from-config'})
    const env = {...server.env, TERMINAL221B_MODEL: 'from-env'}
    await project.run(['ask', 'hi'], {env: server.env})
    await project.run(['ask', 'hi'], {env})
    await project.run(['ask', 'hi', '--model', 'from-flag'], {env})
    expect(server.requests.map(({body}) => body.model)).to.deep.equal(['from-config', 'from-env', 'from-flag'])
  })

  it('reads UTF-16, and names the cause when a file is wrong', async () => {
    const project = new SourceProject({a: '', b: ''})
    const using = (content) => project.write({'.terminal221b/config.json': content}).json(['context'])
    expect((await using(Buffer.from('\ufeff{"context":\r\n{"maxFiles": 1}}', 'utf16le'))).result.files).to.have.length(
      1,
    )
    expect((await using('{"context": {"maxFile": 1}}')).error.message).to.include('did you mean maxFiles?')
    expect((await using('{\n  "model": "x",\n}')).error.message).to.include('line 3')
    expect((await using('['.repeat(100))).error.code).to.equal('limit_exceeded')
  })
})
