import type {TokenFormat} from '../rule.ts'
import {from, UUID} from './table.ts'

const RUNPOD = /[A-Za-z0-9]{32,64}/

export const MACHINE_LEARNING: readonly TokenFormat[] = [
  ...from('https://github.com/apify/apify-cli/blob/6745bcfd32/src/commands/auth/login.ts', [
    'apify-token',
    'Apify API token',
    'high',
    'apify_api_',
    /[A-Za-z0-9]{30,48}/,
  ]),
  ...from('https://github.com/Helicone/helicone/blob/07261933e8/web/utils/generateAPIKeyHelper.ts', [
    'helicone-api-key',
    'Helicone API key',
    'high',
    'sk-helicone-',
    /(?:eu-)?(?:gov-)?(?:rl-)?[a-z0-9]{7}(?:-[a-z0-9]{7}){3}/,
  ]),
  ...from('https://github.com/langfuse/langfuse/blob/6275144614/packages/shared/src/server/auth/apiKeys.ts', [
    'langfuse-secret-key',
    'Langfuse secret key',
    'high',
    'sk-lf-',
    UUID,
  ]),
  ...from('https://github.com/run-llama/llama_cloud_services/blob/c872617b4e/llama_parse/README.md', [
    'llamacloud-api-key',
    'LlamaCloud API key',
    'high',
    'llx-',
    /[A-Za-z0-9]{40,64}/,
  ]),
  ...from(
    'https://github.com/NVIDIA/GenerativeAIExamples/blob/401cb446f5/community/knowledge_graph_rag/backend/utils/preprocessor.py',
    ['nvidia-api-key', 'NVIDIA API key', 'high', 'nvapi-', /[\w-]{48,100}/],
  ),
  ...from('https://github.com/runpod/docs/blob/a900806e25/public-endpoints/ai-coding-tools.mdx', [
    'runpod-api-key',
    'Runpod API key',
    'critical',
    'rpa_',
    RUNPOD,
  ]),
  ...from('https://github.com/runpod/docs/blob/a900806e25/storage/s3-api.mdx', [
    'runpod-storage-key',
    'Runpod S3 API secret',
    'high',
    'rps_',
    RUNPOD,
  ]),
  ...from('https://github.com/udacity/nd0821-c2-build-model-workflow-exercises/issues/19', [
    'wandb-api-key',
    'Weights & Biases API key',
    'high',
    'wandb_v1_',
    /\w{60,100}/,
  ]),
]
