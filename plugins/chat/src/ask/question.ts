import {CliError, type RunContext, type Selection} from '@terminal221b/contracts'
import type {ContextInput} from '@terminal221b/contracts/commands/context'
import {decodeText, isBinary, MB} from '@terminal221b/kit/text'

const MAX_PIPED_BYTES = MB

/** The redactions cover the prompt as well as the files. */
export interface Question extends Selection {
  /** The prompt with piped text attached, not yet redacted. */
  readonly text: string
}

export async function pipedText(
  {prompt, stdin}: Pick<ContextInput, 'prompt' | 'stdin'>,
  {terminal}: RunContext,
): Promise<string> {
  const bytes = await terminal.readStdin({maxBytes: MAX_PIPED_BYTES, optional: !stdin})
  if (isBinary(bytes))
    throw new CliError('invalid_input', 'Standard input is not text.', ['Pipe in text, such as a log or a diff.'])
  const text = decodeText(bytes).replaceAll('\r\n', '\n').trimEnd()
  return text && prompt ? `\n\nAttached from standard input:\n\n${text}` : text
}

/** Everything that `ask` sends and `context` shows, so that the two cannot differ. */
export async function gatherQuestion(input: ContextInput, context: RunContext): Promise<Question> {
  const text = (input.prompt ?? '') + (await pipedText(input, context))
  // What the prompt gives away is held back in the files too.
  context.outbound.redact(text, '(prompt)')
  const selection = await context.outbound.select({
    prompt: text,
    files: input.file,
    maxFiles: input.maxFiles,
    maxBytes: input.maxBytes,
  })
  const inPrompt = context.outbound.redact(text, '(prompt)').redactions
  return {...selection, text, redactions: [...inPrompt, ...selection.redactions]}
}
