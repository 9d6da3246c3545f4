import type {OutboundGate, RunContext} from '@terminal221b/contracts'
import type {Redactor} from './redactor.ts'
import type {Router} from './router.ts'
import type {Sender} from './sender.ts'
import {SecretLearner} from './workspace/secret-learner.ts'
import type {FileSource} from './workspace/source.ts'

/** A run's branches use its connections, so that a model on this machine is loaded once. */
export interface SharedGate extends OutboundGate {
  router(): Promise<Router>
}

/** Selecting and sending load on first use: most commands do neither. */
export function createOutboundGate(
  context: RunContext,
  redactor: Redactor,
  parent?: SharedGate,
  remoteSource?: () => Promise<FileSource>,
): SharedGate {
  const learner = new SecretLearner(context, redactor, remoteSource)
  let loading: Promise<Sender> | undefined
  const sender = (): Promise<Sender> =>
    (loading ??= import('./sender.ts').then(async ({Sender}) => new Sender(context, redactor, await parent?.router())))
  const conceal = (secret: string): void => redactor.remember(secret, 'service-key')

  return {
    router: async () => (await sender()).router,
    learnSecrets: (request) => (parent ? parent.learnSecrets(request) : learner.learn(request)),
    redact: (text, path = '') => redactor.redact(text, path),
    secretsIn: (text, path) => redactor.secretsIn(text, path),
    select: async (request) => (await sender()).select(request),
    check: async (model) => void (await (await sender()).router.route(model)),
    providers: async () => (await sender()).router.providers(),
    models: async (provider) => (await sender()).router.models(provider),
    describe: async (model) => (await sender()).router.describe(model),
    restore: async (messages) => (await sender()).restore(messages),
    send: async (request, onDelta) => (await sender()).send(request, onDelta),
    exchange: async (request, deliver) => (await import('./exchange.ts')).exchange(request, deliver, redactor, context),
    keyFor: async (vendor) => (await import('../credentials/keys.ts')).keyFinder(vendor, context, conceal)(),
    conceal,
  }
}
