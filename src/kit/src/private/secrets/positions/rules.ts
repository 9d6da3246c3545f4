import type {SecretRule} from '../rule.ts'

export const ARGUMENT: SecretRule = {
  id: 'generic-argument',
  description: 'Credential given to a program or a function',
  severity: 'high',
}
export const CONNECTION_STRING: SecretRule = {
  id: 'generic-connection-string',
  description: 'Password in a connection string',
  severity: 'high',
}
export const SIGNED_URL: SecretRule = {
  id: 'generic-signed-url',
  description: 'Signature that lets anyone who has the URL use it',
  severity: 'high',
}
export const STATEMENT: SecretRule = {
  id: 'generic-statement',
  description: "Password in an SQL statement or a server's directive",
  severity: 'high',
}
export const STORED_CREDENTIAL: SecretRule = {
  id: 'generic-stored-credential',
  description: 'Credential in a file or an entry that is made to hold one',
  severity: 'high',
}
export const KUBERNETES_SECRET: SecretRule = {
  id: 'generic-kubernetes-secret',
  description: 'Value of a Kubernetes Secret',
  severity: 'high',
}
export const JSON_WEB_KEY: SecretRule = {
  id: 'generic-jwk',
  description: 'Private part of a JSON Web Key',
  severity: 'high',
}

export const POSITION_RULES: readonly SecretRule[] = [
  JSON_WEB_KEY,
  SIGNED_URL,
  CONNECTION_STRING,
  STATEMENT,
  ARGUMENT,
  KUBERNETES_SECRET,
  STORED_CREDENTIAL,
]
