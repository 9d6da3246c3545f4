// Secret rules that a user wrote, in our config or in gitleaks', and the time that they may take.
export {readGitleaksConfig} from '../private/secrets/custom/gitleaks/config.ts'
export {hasGitleaksConfig} from '../private/secrets/custom/gitleaks/file.ts'
export {rulesOf} from '../private/secrets/custom/gitleaks/search.ts'
export {type CustomRule, mayMatch} from '../private/secrets/custom/rule.ts'
export {msPerMegabyteFor, OutOfTime, TimeBudget} from '../private/secrets/custom/time-budget.ts'
export {compileUserRegex} from '../private/secrets/custom/user-rules.ts'
export {windowedSearch} from '../private/secrets/custom/windowed-regex.ts'
