import type {Rule as NodeRule} from '@ast-grep/napi'
import type {Severity} from '@terminal221b/contracts'
import type {Strength, Weakness} from '../flow/weaknesses.ts'
import type {Language} from './languages.ts'

/**
 * A part of a matched call or setting: an argument by position, a keyword argument or option by name, `*` for any
 * argument, or `$MATCH`, `$CALLEE`, `$RECEIVER`, `$LAST` (argument), `$VALUE` or `$TARGET` (the object that is assigned
 * to). Of a list, the first that is there.
 */
export type Part = number | string | readonly (number | string)[]

export type Check =
  /**
   * The part is there, and fits. `value` is tested on each constant that it may be, with variables and calls followed,
   * and fails if it may be anything else. `name` is tested on its names, those of its classes' bases among them.
   */
  | {readonly at: Part; readonly value?: RegExp; readonly name?: RegExp; readonly source?: RegExp}
  /** The text of the line up to the match. */
  | {readonly before: RegExp}
  /** The names and strings in a condition that decides whether the match runs. */
  | {readonly condition: RegExp}
  /** The code of a decorator or an annotation that has arguments, on the function around the match or on its class. */
  | {readonly decorator: RegExp}
  /** A package that the nearest package.json depends on. */
  | {readonly dependency: RegExp}
  /** The text of the whole file. */
  | {readonly file: RegExp}
  /** The code of the function around the match, without its comments. */
  | {readonly scope: RegExp}

export interface Conditions {
  /** All must hold. */
  readonly when?: readonly Check[]
  /** None may hold. */
  readonly unless?: readonly Check[]
}

/** Rewrites a part's source text. Where `find` is not in it, the finding has no fix. */
export interface Fix extends Conditions {
  readonly at: Part
  readonly find: RegExp
  readonly put: string
}

interface Prefiltered {
  /** The file's text must match all of these. A shell script that passes no prefilter is not even parsed. */
  readonly prefilter?: readonly RegExp[]
}

export type SyntaxMatcher = Prefiltered &
  Conditions & {
    readonly fix?: Fix
    /** The first of these that holds replaces the rule's severity. */
    readonly raise?: readonly {readonly to: Severity; readonly when: Check}[]
  } & (
    | {
        /** Names, written as in a `Model`. */
        readonly calls: readonly string[]
      }
    /** The key of an option, a keyword argument or an attribute, or the last name in the target of an assignment. */
    | {readonly setting: string}
    | {readonly node: NodeRule}
  )

/** For languages that are cut into regions, not parsed by ast-grep. A group named `at` narrows the finding. */
export interface RegionMatcher {
  readonly region: string
  readonly find: RegExp
  /** Replaces the rule's. */
  readonly severity?: Severity
  /** Tested on the region's context. */
  readonly when?: RegExp
  readonly unless?: RegExp
}

export type Matcher = SyntaxMatcher | RegionMatcher

/** What the scanner needs of a rule, built in or the user's. */
export interface RunnableRule {
  readonly id: string
  readonly title: string
  readonly severity: Severity
  readonly cwe?: string
  /** `code` if absent. */
  readonly kind?: 'code' | 'secret'
  readonly language: Language
  readonly match?: readonly Matcher[]
  readonly flow?: Flow
}

/** Makes a rule report the sinks of a weakness. It reports data of the strengths for which it has a severity. */
export interface Flow extends Partial<Record<Strength, Severity>> {
  readonly weakness: Weakness
  /** What the text ahead of the data must look like, for the weaker strengths. */
  readonly needs?: Partial<Record<Strength, RegExp>>
  /** It reports only the sinks that name it. */
  readonly isNamedOnly?: boolean
  /** The finding is at this step of the trace, if there is one, and not at the sink. */
  readonly placedAt?: 'source' | 'joined'
}

export type FlowRule = RunnableRule & {readonly flow: Flow}

/** Where two rules of one CWE match the same code, the earlier one is reported. */
export interface CodeRule extends RunnableRule {
  readonly cwe: string
  /** What can go wrong. */
  readonly description: string
  /** What to do instead. */
  readonly help: string
  /** Code that the rule reports, and its counterpart that no rule does. */
  readonly unsafe: string
  readonly safe: string
}

/** Offsets are in UTF-16 code units of the decoded text. */
export interface Span {
  readonly start: number
  readonly end: number
}

export interface TextEdit extends Span {
  readonly text: string
}

export interface Match extends Span {
  readonly rule: Omit<RunnableRule, 'language' | 'match' | 'flow'>
  readonly severity?: Severity
  readonly edit?: TextEdit
}

/** A file that is not written in the language that its name promises. The message is the reason for skipping it. */
export class UnreadableSource extends Error {}
