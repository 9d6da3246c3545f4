import type {NamedFormat} from '../rule.ts'
import {UNMARKED} from './unmarked.ts'
import {WEAKLY_MARKED} from './weakly-marked.ts'

export const AWS_SECRET_KEY: NamedFormat = {
  id: 'aws-secret-access-key',
  description: 'AWS secret access key',
  severity: 'critical',
  source: 'https://github.com/awslabs/git-secrets/blob/014d2e6f02/git-secrets',
  names: ['aws_secret', 'secret_access_key'],
  value: /^[A-Za-z0-9+/]{40}$/,
}

export const NAMED_FORMATS: readonly NamedFormat[] = [
  AWS_SECRET_KEY,
  {
    id: 'twilio-auth-token',
    description: 'Twilio auth token or API secret',
    severity: 'critical',
    source: 'https://github.com/twilio/twilio-cli/blob/01945e6d20/src/commands/profiles/create.js',
    names: ['twilio'],
    value: /^[A-Za-z0-9]{32}$/,
  },
  {
    id: 'datadog-api-key',
    description: 'Datadog API or application key',
    severity: 'high',
    source: 'https://github.com/DataDog/datadog-agent/blob/07d768e069/pkg/util/scrubber/default.go',
    names: ['datadog', 'datadoghq', 'dd_api_key', 'dd_app_key', 'dd_application_key'],
    value: /^[a-f0-9]{32}(?:[a-f0-9]{8})?$/,
  },
  {
    id: 'scaleway-secret-key',
    description: 'Scaleway secret key',
    severity: 'critical',
    source: 'https://github.com/scaleway/scaleway-sdk-go/blob/3cf637fdda/validation/is.go',
    names: ['scw_secret', 'scaleway'],
    value: /^[a-f0-9]{8}(?:-[a-f0-9]{4}){3}-[a-f0-9]{12}$/,
  },
  ...UNMARKED,
  ...WEAKLY_MARKED,
]
