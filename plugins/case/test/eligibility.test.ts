import {expect} from 'chai'
import fc from 'fast-check'
import {Lookup} from '../src/bundle/lookup.ts'
import {rankCases} from '../src/dossier/ranking.ts'
import {signBundle} from '../src/signing/attestation.ts'
import {baseline, daysAgo, type Edit, keys, type Loose, NOW, SEED, signer} from './support.ts'

const OPTIONS = {now: NOW, policyMaxAgeDays: 90, keys}
const first = (edit?: Edit, options = {}) => rankCases(new Lookup(baseline(edit)), {...OPTIONS, ...options}).cases[0]

const ROWS = [
  'scope_absent',
  'asset_identity_wildcard',
  'asset_identity_ambiguous',
  'asset_excluded',
  'policy_snapshot_missing',
  'policy_stale',
  'program_record_absent',
  'no_bounty_for_asset_type',
  'no_deterministic_evidence',
  'confirmation_absent',
  'confirmation_mismatch',
  'confirmation_unsigned',
  'policy_future_dated',
  'case_closed',
  'policy_superseded',
]

/** Each spoils the eligible vector in one way, which gives exactly these block and review codes. */
const FAULTS: [Edit, string[], string[]][] = [
  [(b) => (b.cases[0].assetOriginal += '/*'), [], ['asset_identity_wildcard', 'confirmation_mismatch']],
  [(b) => (b.cases[0].assetOriginal += '?'), [], ['asset_identity_ambiguous', 'confirmation_mismatch']],
  [(b) => (b.scope[0].outOfScope = [`${b.confirmations[0].asset}/`]), ['asset_excluded'], []],
  [(b) => (b.scope[0].inScope = ['https://library.example.invalid/loan']), ['asset_excluded'], []],
  [(b) => (b.sources[0].observedAt = daysAgo(91)), ['policy_stale'], []],
  [(b) => (b.sources[0].observedAt = daysAgo(-1.25)), [], ['policy_future_dated']],
  [(b) => (b.cases[0].assetType = 'Website'), ['no_bounty_for_asset_type'], []],
  [(b) => (b.evidence[0].verification = 'operator_confirmed'), [], ['no_deterministic_evidence']],
  [(b) => (b.evidence[0].claimType = 'hypothesis'), [], ['no_deterministic_evidence']],
  [(b) => (b.confirmations[0].policySnapshotId = 'other'), [], ['confirmation_mismatch']],
  [(b) => (b.confirmations[0].statement = 'Reworded'), [], ['confirmation_unsigned']],
  [(b) => (b.cases[0].state = 'closed'), ['case_closed'], []],
  [(b) => (b.programs[0].policySnapshotId = 'noticeboard'), [], ['policy_superseded']],
  [(b) => (b.scope = []), ['scope_absent'], []],
  [(b) => b.sources.shift(), ['policy_snapshot_missing'], []],
  [(b) => (b.programs = []), [], ['program_record_absent']],
  [(b) => (b.confirmations = []), [], ['confirmation_absent']],
]

describe('eligibility', () => {
  for (const [edit, blocked, awaiting] of FAULTS) {
    it(`gives ${[...blocked, ...awaiting].join(' and ')}`, () => {
      expect(first(edit).verdict).to.deep.equal({
        eligibility: blocked.length > 0 ? 'blocked' : 'review',
        blocked,
        awaiting,
      })
    })
  }

  it('passes a snapshot exactly at either limit, and uses the first of repeated records', () => {
    const edits: Edit[] = [
      (b) => (b.sources[0].observedAt = daysAgo(90.75)),
      (b) => (b.sources[0].observedAt = daysAgo(-1)),
      (b) => b.sources.push({...b.sources[0], observedAt: daysAgo(400)}),
      (b) => b.scope.push({...b.scope[0], outOfScope: b.scope[0].inScope}),
      (b) => b.confirmations.unshift({...b.confirmations[0], statement: 'Reworded'}),
    ]
    for (const edit of edits) expect(first(edit).verdict.eligibility).to.equal('eligible')
  })

  it('is shut without a store, to a revoked key, and without a seal that was required', () => {
    const revoked = new Map([...keys].map(([id, {key}]) => [id, {key, revoked: true}]))
    for (const ring of [undefined, revoked])
      expect(first(undefined, {keys: ring}).verdict.awaiting).to.deep.equal(['confirmation_unsigned'])
    expect(first(undefined, {lacksSeal: true}).verdict.blocked).to.deep.equal(['seal_required'])
  })

  it('lets no mix of faults through, lists codes in row order, and ignores outcomes and other cases', () => {
    const property = fc.property(fc.subarray(FAULTS), (faults) => {
      const spoil = (bundle: Loose) => faults.forEach(([edit]) => edit(bundle))
      const {verdict, rank} = first(spoil)
      expect(verdict.eligibility).to.equal(
        faults.length === 0 ? 'eligible' : verdict.blocked.length > 0 ? 'blocked' : 'review',
      )
      expect(rank).to.equal(faults.length === 0 ? 0 : -1)
      for (const codes of [verdict.blocked, verdict.awaiting] as string[][]) {
        expect(codes).to.deep.equal(ROWS.filter((code) => codes.includes(code)))
      }
      const crowded = first((b) => {
        const strangers = ['cases', 'evidence', 'confirmations'].map(
          (array) => [array, {...b[array][0], caseId: 'other'}] as const,
        )
        spoil(b)
        for (const [array, record] of strangers) b[array].push(record)
        b.outcomes[0].disposition = 'abandoned'
      })
      expect(crowded.verdict).to.deep.equal(verdict)
    })
    fc.assert(property, SEED)
  })

  it('leaves a case that throws not evaluated, and the others as they were', () => {
    const bundle: Loose = baseline()
    bundle.cases.unshift({...bundle.cases[0], caseId: 'odd', assetOriginal: undefined})
    const [odd, sound] = rankCases(new Lookup(bundle), OPTIONS).cases
    expect(odd.verdict).to.deep.include({eligibility: 'not_evaluated', blocked: [], awaiting: []})
    expect(odd.factors.map(({level}) => level)).to.deep.equal(Array(7).fill('unknown'))
    expect(sound.rank).to.equal(0)
  })
})

describe('ranking', () => {
  const rating = (name: string, edit?: Edit) => {
    const {level, refId} = first(edit).factors.find(({factor}) => factor === name)!
    return [level, refId].join(' ').trim()
  }

  it('derives each factor from the record that the format names', () => {
    expect(first().factors.map(({factor, level}) => `${factor} ${level}`)).to.deep.equal([
      'impact_fit medium',
      'evidence_quality high',
      'reproducibility medium',
      'novelty medium',
      'effort unknown',
      'reward_fit unknown',
      'freshness high',
    ])
    const twin: Edit = (b) => b.evidence.push({...b.evidence[0], evidenceId: 'a-twin'})
    expect(rating('evidence_quality', twin)).to.equal('high a-twin')
    expect(rating('reproducibility', twin)).to.equal('medium seen-renewal')
    expect(rating('evidence_quality', (b) => (b.evidence[0].verification = 'operator_confirmed'))).to.equal(
      'medium seen-renewal',
    )
    expect(rating('evidence_quality', (b) => (b.evidence[0].claimType = 'hypothesis'))).to.equal('low seen-renewal')
    expect(rating('reproducibility', (b) => (b.evidence[0].sourceId = 'terms-march'))).to.equal('unknown')
    const search =
      (fields: object): Edit =>
      (b) =>
        b.duplicateSearches.push({...b.duplicateSearches[0], ...fields})
    expect(rating('novelty', search({searchId: 'Z'}))).to.equal('medium looked-around')
    expect(rating('novelty', search({searchId: 'Z', matchedCaseIds: ['x']}))).to.equal('low Z')
    expect(rating('freshness', (b) => (b.sources[0].observedAt = daysAgo(91)))).to.equal('low terms-march')
  })

  it('applies one assessment that does not raise a known level, and never two', () => {
    const novelty =
      (level: string): Edit =>
      (b) =>
        Object.assign(b.assessments[0], {factor: 'novelty', level, refId: 'own'})
    expect(['low', 'medium', 'high'].map((level) => rating('novelty', novelty(level)))).to.deep.equal([
      'low own',
      'medium own',
      'medium looked-around',
    ])
    expect(first(novelty('high')).unapplied).to.have.length(1)
    const twice: Edit = (b) => b.assessments.push({...b.assessments[0], assessmentId: 'again'})
    expect(rating('impact_fit', twice)).to.equal('unknown')
    expect(first(twice).unapplied).to.have.length(2)
  })

  it('orders eligible cases by the five keys and then by id, whatever the order of the file', () => {
    const level = fc.constantFrom('unknown', 'low', 'medium', 'high')
    const plan = fc.record({
      id: fc.stringMatching(/^[aAbZ1é]{1,3}$/),
      impact: level,
      effort: level,
      reward: level,
      captured: fc.boolean(),
      novelty: fc.nat(2),
      closed: fc.nat(4),
    })
    const property = fc.property(
      fc.uniqueArray(plan, {selector: ({id}) => id, minLength: 2, maxLength: 10, size: 'max'}),
      (plans) => {
        const queueOf = (ordered: typeof plans) => {
          const bundle = baseline((b) => {
            const copies = (array: string, fields: (one: (typeof plans)[0]) => object[]) =>
              (b[array] = ordered.flatMap((one) =>
                fields(one).map((own) => ({...b[array][0], caseId: one.id, ...own})),
              ))
            copies('cases', ({closed}) => [{state: closed === 4 ? 'closed' : 'research'}])
            copies('confirmations', () => [{}])
            copies('evidence', ({captured}) => [{sourceId: captured ? 'capture-1' : 'terms-march'}])
            copies('duplicateSearches', ({novelty}) => [[], [{matchedCaseIds: ['x']}], [{}]][novelty])
            copies('assessments', ({impact, effort, reward}) =>
              Object.entries({impact_fit: impact, effort, reward_fit: reward}).flatMap(([factor, level]) =>
                level === 'unknown' ? [] : {factor, level},
              ),
            )
          })
          bundle.confirmations = signBundle(
            {...bundle, assessments: [], duplicateSearches: []},
            signer,
            NOW,
          ).confirmations
          return rankCases(new Lookup(bundle), OPTIONS).queue.map(({subject, rank}) => `${rank} ${subject.caseId}`)
        }
        const cost = ({impact, captured, novelty, effort}: (typeof plans)[0]) =>
          ({high: 0, medium: 1000, low: 2000, unknown: 3000})[impact] +
          (captured ? 0 : 100) +
          (2 - novelty) * 10 +
          {low: 0, medium: 1, high: 2, unknown: 3}[effort]
        const expected = plans
          .filter(({closed}) => closed !== 4)
          .sort((a, b) => cost(a) - cost(b) || a.id.localeCompare(b.id, 'en'))
          .map(({id}, rank) => `${rank} ${id}`)
        expect(queueOf(plans)).to.deep.equal(expected)
        expect(queueOf(plans.toReversed())).to.deep.equal(expected)
      },
    )
    fc.assert(property, {...SEED, numRuns: 100})
  })
})
