import {styled} from '@terminal221b/contracts'
import type {ReactNode} from 'react'
import {hang, trimmed, wrapped} from '../text/rows.ts'
import {Hints, List, Rows, Rule} from './parts.tsx'

const ANSWERS = [{label: 'Keep asking about each one'}, {label: 'Let them go ahead in this project'}]
const TERMS = 'You are still asked before a command leaves the sandbox or destroys uncommitted work.'

/** In a smaller window it would push the prompt out. */
export const OFFER_ROWS = 16

export function Offer({isAccepting, width}: {isAccepting: boolean; width: number}): ReactNode {
  return (
    <>
      <Rule title={styled('bold', 'Let edits and sandboxed commands go ahead?')} tone="yellow" />
      <Rows rows={hang('  ', trimmed(wrapped(TERMS, width - 2)))} />
      <List items={ANSWERS} selected={Number(isAccepting)} height={ANSWERS.length} />
      <Hints hints={['↑↓ move', 'Enter answers', 'or start typing']} />
    </>
  )
}
