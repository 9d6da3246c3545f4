import type {CommandRequest, CommandResult, RunContext} from '@terminal221b/contracts'
import {foundByShell} from '../sandbox/backend.ts'
import {contain, type Containment, type Job, mountsAsLinks} from '../sandbox/contain.ts'
import {correct} from '../sandbox/corrections.ts'
import {environmentFor} from '../sandbox/environment.ts'
import {type Lease, takeLease} from '../sandbox/placeholders.ts'
import {localHost} from '../sandbox/command-host.ts'
import {survey} from '../sandbox/survey.ts'
import {localDisk} from '../storage/disk.ts'
import {type Approved, startRecording} from './recording.ts'
import {changesBetween, snapshot} from './snapshot.ts'
import {supervise} from './supervise.ts'

async function uncontained(job: Job, lease: Lease, context: RunContext): Promise<Containment> {
  await lease.hold(mountsAsLinks(job))
  const [program = '', ...args] = process.platform === 'win32' ? job.argv : foundByShell(job.argv)
  return {
    launch: {program, args, cwd: job.cwd, env: {...environmentFor(job.profile, context), ...job.env}},
    corrections: [],
  }
}

async function executeUnder(
  lease: Lease,
  approved: Approved,
  request: CommandRequest,
  context: RunContext,
): Promise<CommandResult> {
  const {job, backend} = approved
  const contents = await survey(job.root, localDisk)
  const containment = await (backend
    ? contain(job, contents, {backend, lease}, localHost(context))
    : uncontained(job, lease, context))
  const mayWrite = !backend || !job.readOnly
  const watched = mayWrite && job.root === context.workspace.root
  const before = snapshot(job.root, watched ? contents.files : [])

  const {signal, onOutput, ended} = startRecording(approved, request, context)
  const ending = await supervise(containment.launch, {
    scratch: lease.scratch,
    signal,
    timeoutMs: request.timeoutMs,
    onOutput: request.passThrough ? undefined : onOutput,
  })
  const finish = ended(ending)

  // No limit now, or a command could escape the checks that follow by making enough files.
  const after = mayWrite ? await survey(job.root, localDisk, Infinity) : contents
  const warnings: string[] = []
  for (const step of mayWrite ? containment.corrections : [])
    warnings.push(...(await step(after, localDisk)).map(correct))
  await lease.release()
  const changed = changesBetween(job.root, before, snapshot(job.root, watched ? after.files : []))
  return finish({changed, warnings})
}

export async function execute(
  approved: Approved,
  request: CommandRequest,
  context: RunContext,
): Promise<CommandResult> {
  const lease = takeLease(context.directories.state)
  try {
    return await executeUnder(lease, approved, request, context)
  } finally {
    await lease.release()
  }
}
