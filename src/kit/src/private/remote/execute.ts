import {posix} from 'node:path'
import type {CommandRequest, CommandResult, RunContext} from '@terminal221b/contracts'
import {shellQuoted} from '@terminal221b/contracts/shell-words'
import {Monitor} from '../commands/monitor.ts'
import {type Approved, startRecording} from '../commands/recording.ts'
import type {Ending} from '../commands/supervise.ts'
import {foundByShell, programAndArgs, type Stage} from '../sandbox/backend.ts'
import type {CommandHost} from '../sandbox/command-host.ts'
import {contain, type Containment} from '../sandbox/contain.ts'
import {environmentFor} from '../sandbox/environment.ts'
import type {Placeholder} from '../sandbox/placeholders.ts'
import {listAll, type Survey, surveyOf} from '../sandbox/survey.ts'
import {ancestorsOf, type Disk, flatMapAll, isWithin} from '../storage/disk.ts'
import {effectsOf} from './effects.ts'
import {type Connection, newMark} from './connection.ts'
import type {RemoteLaunch} from './launcher.ts'
import {type RemoteTarget, remoteHost} from './remote-host.ts'
import {runSession} from './session.ts'
import {call, printing} from './shell.ts'

const KILLED_STATUS = 137

async function isThereOrCanBe(path: string, disk: Disk): Promise<boolean> {
  const [nearest] = await flatMapAll([path, ...ancestorsOf(path)], async (each) => {
    const [own, kind, mayWrite] = await Promise.all([disk.kindOf(each), disk.kindAt(each), disk.permits(each, 'write')])
    return own ? [each === path || (mayWrite && kind?.isDirectory() === true)] : []
  })
  return nearest ?? false
}

function withParents(placeholder: Placeholder, root: string): Placeholder[] {
  const parent = posix.dirname(placeholder.path)
  return parent !== root && isWithin(parent, root) ? [...withParents({path: parent}, root), placeholder] : [placeholder]
}

/** The same plan as for a local command. Its files are only noted here: the launcher makes the placeholders, and `staging` the rest. */
async function planned(
  {job, backend}: Approved,
  contents: Survey,
  scratch: string,
  host: CommandHost,
): Promise<Containment & Pick<RemoteLaunch, 'placeholders'> & {staging: string[]}> {
  const placeholders: Placeholder[] = []
  const staging: string[] = []
  if (!backend) {
    const {program, args} = programAndArgs(foundByShell(job.argv))
    return {
      launch: {program, args, cwd: job.cwd, env: environmentFor(job.profile, host)},
      corrections: [],
      placeholders,
      staging,
    }
  }
  const hold = async (wanted: readonly Placeholder[]): Promise<string[]> => {
    const possible = await flatMapAll(wanted, async (each) =>
      (await isThereOrCanBe(each.path, host.disk)) ? [each] : [],
    )
    placeholders.push(...possible.flatMap((placeholder) => withParents(placeholder, job.root)))
    return wanted.filter((placeholder) => !possible.includes(placeholder)).map(({path}) => path)
  }
  const stage: Stage = (name, contents, mode = 0o600) => {
    const path = `${scratch}/${name}`
    staging.push(`${printing(contents)} >${shellQuoted(path)}`, call('chmod', (mode & 0o777).toString(8), path))
    return path
  }
  return {...(await contain(job, contents, {backend, lease: {stage, hold}}, host)), placeholders, staging}
}

async function endingOf(
  ended: Ending['ended'],
  {launch, scratch}: RemoteLaunch,
  connection: Connection,
): Promise<Ending> {
  const reply = await connection
    .request(`${call('cd', scratch)} && cat status; next; cat report; next; [ -f pid ] && echo started`)
    .catch(() => undefined)
  if (!reply) return {status: KILLED_STATUS, ended: ended === 'interrupted' ? ended : 'disconnected', neverRan: false}
  const [said = '', report = '', started] = reply.parts.map(String)
  const status = Number.parseInt(said)
  const isKilled = status > 128 || (!said && Boolean(started))
  const ran = isKilled || (status >= 0 && launch.readReport?.(report).commandRan !== false)
  return {status: status >= 0 ? status : KILLED_STATUS, ended, neverRan: ended === 'exited' && !ran}
}

export async function executeRemotely(
  approved: Approved,
  request: CommandRequest,
  target: RemoteTarget,
  context: RunContext,
): Promise<CommandResult> {
  const {link, info} = target
  const {job, backend} = approved
  const stopping = AbortSignal.any([context.signal, ...(request.signal ? [request.signal] : [])])
  // It must be there before the plan is made, to be hidden by it. What a killed run left goes after two days.
  const making = `umask 077; ${call('mkdir -p', info.ownFolder)} && ${call('cd -P', info.ownFolder)} || exit
find . -name 'command-*' -prune -mtime +1 -exec rm -rf {} +; printf %s "$PWD"`
  const host = remoteHost(target, context, stopping)
  const [[made = ''], before] = await Promise.all([link.ask(making, stopping), listAll(job.root, host.disk)])
  const ownFolder = String(made)
  const scratch = `${ownFolder}/command-${newMark()}`
  const {launch, placeholders, staging, corrections, ...sandbox} = await planned(
    approved,
    surveyOf(before),
    scratch,
    host,
  )
  await link.ask(
    [call('mkdir -m 700', scratch), ...staging, `printf '' >${shellQuoted(`${scratch}/stamp`)}`].join(' &&\n'),
  )

  const {signal, onOutput, output, ended} = startRecording(approved, request, context)
  const monitor = new Monitor(approved, sandbox, {}, host)
  approved.onStart?.({pid: () => undefined, warnings: (text) => monitor.soFar(text)})
  const {connection} = link
  const remoteLaunch = {launch, placeholders, ownFolder, scratch}
  const why = await runSession(connection, remoteLaunch, {signal, onOutput, timeoutMs: request.timeoutMs})
  const ending = await endingOf(why, remoteLaunch, connection)
  const finish = ended(ending)
  const effects = await effectsOf({scratch, before, corrections, mayWrite: !backend || !job.readOnly}, target)
  const blocked = ending.ended === 'exited' ? await monitor.report(output(), ending).catch(() => undefined) : undefined
  return finish({
    ...effects,
    failedSilently: blocked?.failedSilently,
    warnings: [...effects.warnings, ...(blocked?.warnings ?? [])],
  })
}
