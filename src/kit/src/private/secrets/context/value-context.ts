// What the text around a value says of it. A scan asks while it has the text, and the path is weighed later, since one
// content may have had several paths in the history.
import type {Detection} from '../rule.ts'
import {isMadeToCommit, isPublicByDesign} from './public-keys.ts'
import {type RegionKind, regionsOf} from './regions.ts'

export interface ValueContext {
  readonly place?: RegionKind | 'example' | 'public' | 'published'
  /** Its name or host says that somebody else issued it, so it may work beyond a developer's machine. */
  readonly issued?: boolean
}

const REACH = 400
/** As in an API description or an annotation: `example: …`, `@Schema(example = "…")`, `placeholder="…"`. */
const EXAMPLE_FIELD = /(?<![\w./@-])(?:x-)?(?:examples?|placeholder)["']?(?:: |:["']| ?=>? ?|\()[^\n,;)]{0,60}$/i
const ISSUED_NAME =
  /(?:(?:api|access|client|consumer)[ _.-]?(?:key|secret)|(?<!secret_?)token|bearer|authorization)\w{0,12}\W{1,12}$/i
const SIGNS_IN = /\b(?:login|sshpass|curl|registry|dockerhub)[^\n]{0,200}$/i
const REMOTE_HOST = /^@(?!127\.|0\.0\.0\.0|host\.docker\.)[\w-]{1,63}\.[\w-]/

/** The text is read for comments and the like once, and only if it holds a secret. */
export function valueContextIn(text: string, path: string): (detection: Detection) => ValueContext {
  let regionAt: ReturnType<typeof regionsOf> | undefined
  return ({rule, start, end}) => {
    const around = {path, before: text.slice(Math.max(0, start - REACH), start), after: text.slice(end, end + REACH)}
    if (isMadeToCommit(rule.id, around)) return {place: 'published'}
    if (isPublicByDesign(rule.id, around)) return {place: 'public'}
    return {
      place: EXAMPLE_FIELD.test(around.before) ? 'example' : (regionAt ??= regionsOf(text, path))(start),
      issued: ISSUED_NAME.test(around.before) || SIGNS_IN.test(around.before) || REMOTE_HOST.test(around.after),
    }
  }
}
