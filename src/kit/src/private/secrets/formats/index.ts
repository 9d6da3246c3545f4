import type {TokenFormat} from '../rule.ts'
import {AZURE} from './azure.ts'
import {BUSINESS} from './business.ts'
import {CLOUD} from './cloud.ts'
import {DATA} from './data.ts'
import {DEVELOPMENT} from './development.ts'
import {HOSTING} from './hosting.ts'
import {IDENTITY} from './identity.ts'
import {MACHINE_LEARNING} from './machine-learning.ts'
import {MESSAGING} from './messaging.ts'
import {MODELS} from './models.ts'
import {OPERATIONS} from './operations.ts'
import {PAYMENTS} from './payments.ts'
import {SERVICES} from './services.ts'
import {TOOLING} from './tooling.ts'
import {VAULTS} from './vaults.ts'
import {WORKPLACE} from './workplace.ts'

export const TOKEN_FORMATS: readonly TokenFormat[] = [
  ...CLOUD,
  ...AZURE,
  ...DEVELOPMENT,
  ...MODELS,
  ...SERVICES,
  ...VAULTS,
  ...BUSINESS,
  ...MESSAGING,
  ...OPERATIONS,
  ...DATA,
  ...HOSTING,
  ...IDENTITY,
  ...MACHINE_LEARNING,
  ...PAYMENTS,
  ...TOOLING,
  ...WORKPLACE,
]
