import {type ApproveMode, counted, type SessionStatus, styled, type Text} from '@terminal221b/contracts'
import {isRemoteAddress, parseAddress} from '@terminal221b/kit/remote'
import {type ReactNode, useContext} from 'react'
import {rowOf, widthOf} from '../text/rows.ts'
import {Line, Surface} from './parts.tsx'

const APPROVALS: Readonly<Record<ApproveMode, Text>> = {
  off: '',
  advisory: styled('dim', 'advisory'),
  auto: styled('yellow', 'auto-approve'),
  sandbox: styled('yellow', 'auto in sandbox'),
  always: styled('red', 'never asks'),
}

function sandboxText({sandbox, settings}: SessionStatus): Text {
  if (!sandbox) return styled('dim', 'sandbox …')
  if (sandbox.state !== 'ready') return styled('red', sandbox.state === 'missing' ? 'no sandbox' : 'sandbox broken')
  const text = styled('dim', settings.sandbox === 'strict' ? 'strict sandbox' : 'sandbox on')
  const {network, hosts = [], writable = []} = settings
  const more = [
    network ? 'network' : hosts.length > 0 && counted(hosts.length, 'host'),
    writable.length > 0 && counted(writable.length, 'path'),
  ]
  return [text, ...more.map((each) => (each ? styled('yellow', ` + ${each}`) : ''))]
}

export function StatusLine({status}: {status: SessionStatus}): ReactNode {
  const {width} = useContext(Surface)
  const {model, mode, approve, effort, profile, mentor, orchestrator} = status.settings
  const percent = Math.round(status.contextShare * 100)
  // In a narrow window the parts with the lowest rank go first.
  let parts = [
    {rank: 7, text: isRemoteAddress(status.workspace) ? styled('cyan', parseAddress(status.workspace).host) : ''},
    {rank: 4, text: styled('dim', model.replace(/^anthropic:|(?<=^local:).*\//, ''))},
    {rank: 2, text: effort ? styled('dim', `${effort} effort`) : ''},
    {rank: 6, text: styled(mode === 'standard' ? 'dim' : 'magenta', mode)},
    {rank: 2, text: profile ? styled('magenta', profile) : ''},
    {rank: 2, text: mentor ? styled('magenta', 'mentor') : ''},
    {rank: 2, text: orchestrator ? styled('magenta', 'orchestrator') : ''},
    {rank: 7, text: APPROVALS[approve]},
    {rank: 6, text: status.jobs?.length ? styled('cyan', `${counted(status.jobs.length, 'job')} (/jobs)`) : ''},
    {rank: 5, text: sandboxText(status)},
    {rank: 3, text: styled(percent >= 90 ? 'red' : percent >= 70 ? 'yellow' : 'dim', `${percent}% context`)},
    {rank: 1, text: status.name ? styled('dim', status.name) : ''},
    {rank: 0, text: styled('dim', 'F1 help')},
  ].filter(({text}) => text)
  const joined = (): Text => parts.map(({text}, index) => [index > 0 ? styled('dim', ' · ') : '  ', text])
  for (let least = 1; least < 7 && widthOf(rowOf(joined())) > width; least++)
    parts = parts.filter(({rank}) => rank >= least)
  return <Line text={joined()} />
}
