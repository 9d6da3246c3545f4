import type {Patcher} from '@terminal221b/contracts'
import {DIFF_INSTRUCTIONS} from './gate/instructions.ts'

/** `ask --apply` needs the instructions before its request goes out, so the gate itself loads on first use. */
const patcher: Patcher = {
  instructions: DIFF_INSTRUCTIONS,
  preview: async (...args) => (await import('./gate/unreviewed.ts')).previewProposal(...args),
  stage: async (...args) => (await import('./gate/unreviewed.ts')).stageProposal(...args),
  apply: async (...args) => (await import('./gate/gate.ts')).applyProposal(...args),
  applyReply: async (...args) => (await import('./gate/model-reply.ts')).applyReply(...args),
  record: async (...args) => (await import('./store/record-command.ts')).recordCommand(...args),
  recover: async (context) => (await import('./store/recover.ts')).recover(context),
}

export default patcher
