import {SECRET_RULES} from '@terminal221b/kit/secrets'
import {expect} from 'chai'
import {ruleNamed} from '../../src/rulebook/look-up.ts'
import {REVOCATION, revocationKey, withRevocation} from '../../src/rulebook/revocation/index.ts'

describe('where to revoke a secret', () => {
  const advice = (id: string) => withRevocation(ruleNamed(id)).revoke

  it('is known for every built-in rule', () => {
    expect(SECRET_RULES.map(({id}) => id).filter((id) => !revocationKey(id))).to.deep.equal([])
  })

  it('holds no advice that no rule reaches', () => {
    const reached = new Set(SECRET_RULES.map(({id}) => revocationKey(id)))
    expect([...REVOCATION.keys()].filter((key) => !reached.has(key))).to.deep.equal([])
  })

  it("prefers a rule's own advice to its vendor's", () => {
    expect(advice('gitlab-access-token')).to.include('Access tokens')
    expect(advice('gitlab-deploy-token')).to.include('Deploy tokens')
  })

  it("does not take a user's rule for the vendor's that it is named after", () => {
    const own = {
      id: 'stripe-proxy-key',
      kind: 'secret' as const,
      message: 'Proxy key',
      keyword: 'pxy_',
      regex: 'pxy_.+',
    }
    expect(withRevocation(ruleNamed(own.id, [own])).revoke).to.include('service that issued it')
  })
})
