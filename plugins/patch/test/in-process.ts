import {Draft} from '../src/plan/draft.ts'
import {GuardedFiles} from '../src/plan/guarded-files.ts'
import {planProposal} from '../src/plan/plan-proposal.ts'
import type {Proposal, RunContext} from '../../../src/contracts/src/index.ts'
import runs from '../../../src/kit/src/private/run.ts'
import {Project} from '../../../test/support/cli.ts'

/** A real run in this process, with no plugin installed, for tests that need many cases or call the contract. */
export async function inProcess(project = new Project()) {
  const {context} = await runs.start({
    command: 'test',
    workspace: project.root,
    json: true,
    productVersion: '0.0.0',
    env: project.env,
    signal: new AbortController().signal,
    extensions: {ids: () => []} as unknown as RunContext['extensions'],
  })
  const plan = (proposal: Proposal) =>
    planProposal(proposal, new Draft(new GuardedFiles(context.workspace, context.directories)), context)

  /** What a diff makes of one file. Throws the gate's refusal. */
  async function placed(path: string, before: string | Buffer, diff: string | Buffer) {
    project.write({[path]: before})
    const {changes, repairs} = await plan({kind: 'diff', diff})
    const bytes = changes.find((change) => change.path === path)?.after?.bytes ?? Buffer.from(before)
    return {bytes, text: bytes.toString(), repairs: repairs.map(({kind}) => kind)}
  }
  return {project, context, plan, placed}
}
