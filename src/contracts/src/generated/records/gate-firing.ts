// Generated from schemas/records/gate-firing.json by `npm run generate`.

/**
 * That another vendor's agent has put a call to our hook.
 */
export interface GateFiring {
  version: 1
  /**
   * The journal that shows it.
   */
  sessionId: string
  /**
   * The first time in that session.
   */
  firedAt: string
}
