import type {TokenFormat} from '../rule.ts'
import {from} from './table.ts'

// Microsoft puts a signature at a fixed place in each key, between the random part and a checksum.
const KEY_32 = {lead: /[A-Za-z0-9+/]{33}/}
const END_32 = /[A-P][A-Za-z0-9+/]{5}=/
const KEY_39 = {lead: /[A-Za-z0-9+/]{42}/}
const END_39 = /[A-D][A-Za-z0-9+/]{5}/
const KEY_64 = {lead: /[A-Za-z0-9+/]{76}/}
const END_64 = /[A-Za-z0-9+/]{6}==/

export const AZURE: readonly TokenFormat[] = from(
  'https://github.com/microsoft/security-utilities/blob/036eb4b32c/GeneratedRegexPatterns/HighConfidenceSecurityModels.json',
  ['azure-storage-key', 'Azure Storage account key', 'critical', '+ASt', END_64, KEY_64],
  ['azure-cosmos-db-key', 'Azure Cosmos DB key', 'critical', 'ACDb', END_64, KEY_64],
  ['azure-batch-key', 'Azure Batch key', 'high', '+ABa', END_64, KEY_64],
  ['azure-ml-key', 'Azure Machine Learning web service key', 'high', '+AMC', END_64, KEY_64],
  ['azure-api-management-key', 'Azure API Management key', 'high', 'APIM', END_64, KEY_64],
  ['azure-relay-key', 'Azure Relay key', 'high', '+ARm', END_32, KEY_32],
  ['azure-event-hubs-key', 'Azure Event Hubs key', 'high', '+AEh', END_32, KEY_32],
  ['azure-service-bus-key', 'Azure Service Bus key', 'high', '+ASb', END_32, KEY_32],
  ['azure-iot-key', 'Azure IoT hub, device or provisioning key', 'high', 'AIoT', END_32, KEY_32],
  ['azure-redis-key', 'Azure Cache for Redis key', 'high', 'AzCa', END_32, KEY_32],
  ['azure-event-grid-key', 'Azure Event Grid key', 'high', 'AZEG', END_32, KEY_32],
  ['azure-container-registry-key', 'Azure Container Registry key', 'critical', '+ACR', END_39, KEY_39],
  ['azure-search-key', 'Azure AI Search key', 'high', 'AzSe', END_39, KEY_39],
  ['azure-functions-key', 'Azure Functions key', 'high', 'AzFu', /[\w-]{6}==/, {lead: /[\w-]{44}/}],
  [
    'azure-service-key',
    'Azure DevOps, OpenAI or other service key',
    'critical',
    'JQQJ9',
    /[A-Za-z0-9]{27}(?:[A-Za-z0-9]{2}==)?/,
    {lead: /[A-Za-z0-9]{52}/},
  ],
  [
    'azure-client-secret',
    'Microsoft Entra client secret',
    'critical',
    ['7Q~', '8Q~'],
    /[\w~.-]{31,34}/,
    {lead: /[\w~.-]{3}/},
  ],
  ['databricks-token', 'Databricks personal access token', 'critical', 'dapi', /[a-f0-9]{32}(?:-\d)?/],
  ['nuget-api-key', 'NuGet API key', 'critical', 'oy2', /[a-z0-9]{43}/],
)
