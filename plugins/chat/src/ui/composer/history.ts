import {appendPrompt, readPrompts} from '@terminal221b/kit/history'

/** What was sent in one workspace. Secrets are held back from the disk, and kept only for this run. */
export class History {
  readonly #stateFolder: string
  readonly #workspace: string
  readonly #sessionId: string
  readonly #redact: (text: string) => string
  #prompts: string[] | undefined

  constructor(stateFolder: string, session: {id: string; workspace: string}, redact: (text: string) => string) {
    this.#stateFolder = stateFolder
    this.#workspace = session.workspace
    this.#sessionId = session.id
    this.#redact = redact
  }

  /** The latest first, each once. */
  get prompts(): readonly string[] {
    return (this.#prompts ??= readPrompts(this.#stateFolder, this.#workspace))
  }

  /** It can be recalled at once. It is stored when `learning` has told the redactor what to hold back. */
  async add(text: string, learning?: Promise<void>): Promise<void> {
    this.#prompts = [text, ...this.prompts.filter((known) => known !== text)]
    if (learning) await learning
    appendPrompt(this.#stateFolder, this.#workspace, {sessionId: this.#sessionId, text: this.#redact(text)})
  }
}
