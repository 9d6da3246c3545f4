// The search index over the journals, and the prompts that the user typed.
export {discardIndex, indexPath, removeUnindexed, withIndexLock} from '../private/journal/history-index.ts'
export {appendPrompt, forgetPrompts, readPrompts} from '../private/journal/prompt-history.ts'
