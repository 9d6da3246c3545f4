import type {TokenFormat} from '../rule.ts'
import {from, NOT_IN_A_NAME} from './table.ts'

const ANTHROPIC = /[\w-]{80,120}/

export const MODELS: readonly TokenFormat[] = [
  ...from(
    'https://github.com/google/osv-scalibr/blob/34ee17a06e/veles/secrets/anthropicapikey/detector.go',
    ['anthropic-api-key', 'Anthropic API key', 'critical', 'sk-ant-api03-', ANTHROPIC],
    ['anthropic-admin-key', 'Anthropic admin key', 'critical', 'sk-ant-admin01-', ANTHROPIC],
    ['anthropic-token', 'Anthropic OAuth or other token', 'critical', 'sk-ant-', /[a-z]{3}\d\d-[\w-]{40,200}/],
  ),
  ...from(
    'https://github.com/langchain-ai/langsmith-sdk/blob/10b82fa108/js/src/anonymizer/index.ts',
    [
      'openai-project-key',
      'OpenAI project or service account key',
      'critical',
      ['sk-proj-', 'sk-svcacct-'],
      /[\w-]{40,200}/,
    ],
    ['openai-admin-key', 'OpenAI admin key', 'critical', 'sk-admin-', /[\w-]{40,200}/],
    ['langsmith-api-key', 'LangSmith API key', 'high', ['lsv2_pt_', 'lsv2_sk_'], /[a-f0-9]{32}_[a-f0-9]{8,16}/],
  ),
  ...from('https://github.com/google/osv-scalibr/blob/09d399d873/veles/secrets/openai/detector.go', [
    'openai-api-key',
    'OpenAI API key',
    'critical',
    'T3BlbkFJ',
    /[\w-]{20,100}/,
    {lead: /sk-[\w-]{20,100}/},
  ]),
  ...from('https://github.com/google/osv-scalibr/blob/11df6d9201/veles/secrets/huggingfaceapikey/detector.go', [
    'hugging-face-token',
    'Hugging Face access token',
    'critical',
    'hf_',
    /[A-Za-z0-9]{34}/,
  ]),
  ...from('https://openrouter.ai/docs/guides/features/guardrails/secret-formats', [
    'openrouter-api-key',
    'OpenRouter API key',
    'critical',
    'sk-or-v1-',
    /[a-f0-9]{64}/,
  ]),
  ...from(
    'https://github.com/google/osv-scalibr/blob/34ee17a06e/veles/secrets/grokxaiapikey/detector.go',
    ['xai-api-key', 'xAI API key', 'critical', 'xai-', /[A-Za-z0-9]{80}/],
    ['xai-management-key', 'xAI management key', 'critical', 'xai-token-', /[A-Za-z0-9]{80}/],
  ),
  ...from('https://github.com/google/osv-scalibr/blob/2e26b3cf4b/veles/secrets/perplexityapikey/detector.go', [
    'perplexity-api-key',
    'Perplexity API key',
    'high',
    'pplx-',
    /[A-Za-z0-9]{48}/,
  ]),
  ...from('https://codeslick.dev/learn/groq-api-key-format', [
    'groq-api-key',
    'Groq API key',
    'high',
    'gsk_',
    /[A-Za-z0-9]{52}/,
  ]),
  ...from('https://replicate.com/docs/topics/security/api-tokens', [
    'replicate-token',
    'Replicate API token',
    'high',
    'r8_',
    /[A-Za-z0-9]{37}/,
  ]),
  ...from(
    'https://github.com/e2b-dev/infra/blob/072e99e34b/packages/shared/pkg/keys/key.go',
    ['e2b-access-token', 'E2B access token', 'high', 'sk_e2b_', /[a-f0-9]{40}/],
    ['e2b-api-key', 'E2B API key', 'high', 'e2b_', /[a-f0-9]{40}/],
  ),
  ...from('https://github.com/huggingface/huggingface_hub/blob/ee0a4510f4/src/huggingface_hub/_login.py', [
    'hugging-face-organization-token',
    'Hugging Face organization token',
    'high',
    'api_org_',
    /[A-Za-z0-9]{34}/,
  ]),
  ...from('https://github.com/SudoSuOps/swarmrouter/blob/8662fc708e/data/swarmcre_dataset/enrich_pass.py', [
    'together-api-key',
    'Together AI API key',
    'high',
    'tgp_v1_',
    /[\w-]{40,48}/,
  ]),
  ...from('https://github.com/tavily-ai/tavily-python/blob/bf176448a0/README.md', [
    'tavily-api-key',
    'Tavily API key',
    'high',
    'tvly-',
    /(?:dev-|prod-)?(?:[A-Za-z0-9]{5,6}-)?[A-Za-z0-9]{32,64}/,
  ]),
  ...from('https://github.com/firecrawl/firecrawl/blob/61e38dc893/apps/api/src/lib/parseApi.ts', [
    'firecrawl-api-key',
    'Firecrawl API key',
    'high',
    'fc-',
    /[a-f0-9]{32}/,
    NOT_IN_A_NAME,
  ]),
  ...from('https://github.com/jina-ai/MCP/blob/ae01f8a42e/README.md', [
    'jina-api-key',
    'Jina AI API key',
    'high',
    'jina_',
    /[A-Za-z0-9]{32}[\w-]{20,36}/,
  ]),
]
