/** How a command has done so far. The output is empty if it went straight to a terminal. */
export interface Outcome {
  readonly failed: boolean
  readonly output: string
}
