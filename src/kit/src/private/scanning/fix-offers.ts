import type {FixOffer} from '@terminal221b/contracts'
import type {Finding} from '@terminal221b/contracts/records/finding'

/** An offer holds source text, and no report may. Under a symbol it follows a finding's copies and stays out of JSON. */
const OFFER = Symbol.for('terminal221b.fix')

type FindingWithOffer = Finding & {[OFFER]?: FixOffer}

export function withOffer(finding: Finding, offer: FixOffer): Finding {
  return Object.assign(finding, {[OFFER]: offer})
}

/** What its scanner offered, in a scan with `wantsFixes`. A third party's is not checked yet. */
export function offerOf(finding: FindingWithOffer): FixOffer | undefined {
  return finding[OFFER]
}
