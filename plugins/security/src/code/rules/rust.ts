import type {Rule as NodeRule} from '@ast-grep/napi'
import type {CodeRule} from '../rule.ts'
import {HIGH_FOR_PASSWORDS, milderIfOptional} from './shapes.ts'
import {WEAKNESSES} from './weaknesses.ts'

const language = 'rust'
/** A file of wrappers around another program's instructions, which does the checking. */
const NOT_CPI_WRAPPERS = /^(?![^]*\w:\s*CpiContext<)/
const ANCHOR_ACCOUNTS = [/derive\([^)]*\bAccounts\b/, /AccountInfo|UncheckedAccount/, NOT_CPI_WRAPPERS]

/** An attribute or a comment, between this item and the one before it. */
function annotated(regex: string): NodeRule {
  const annotation = {any: ['attribute_item', 'line_comment', 'block_comment'].map((kind) => ({kind}))}
  return {follows: {...annotation, regex, stopBy: {not: annotation}}}
}

/** A field of an Anchor accounts struct whose type checks nothing. */
const RAW_ACCOUNT: NodeRule = {
  kind: 'field_declaration',
  has: {field: 'type', regex: '^(Box<|Option<)?(AccountInfo|UncheckedAccount)<'},
  inside: {inside: {kind: 'struct_item', ...annotated('^#\\[derive\\([^)]*\\bAccounts\\b')}},
}

export const RUST_RULES: readonly CodeRule[] = [
  {
    id: 'rs-shell-command',
    language,
    ...WEAKNESSES.command,
    help: 'Give Command the program and its arguments one by one, with no shell between.',
    unsafe: 'fn ping(host: &str) { Command::new("sh").arg("-c").arg(format!("ping {host}")); }',
    safe: 'fn ping(host: &str) { Command::new("ping").arg("--").arg(host); }',
  },
  {
    id: 'rs-sql-injection',
    language,
    ...WEAKNESSES.sql,
    help: 'Put a placeholder in the statement and bind the value.',
    unsafe: `fn find(name: &str) { sqlx::query(&format!("SELECT id FROM users WHERE name = '{}'", name)); }`,
    safe: 'fn find(name: &str) { sqlx::query("SELECT id FROM users WHERE name = $1").bind(name); }',
  },
  {
    id: 'rs-tls-verification-off',
    language,
    ...WEAKNESSES.tls,
    help: 'Leave the checks on. For a private authority, use add_root_certificate.',
    unsafe: 'fn client() { Client::builder().danger_accept_invalid_certs(true).build(); }',
    safe: 'fn client() { Client::builder().danger_accept_invalid_certs(false).build(); }',
    match: milderIfOptional([
      {
        prefilter: [/danger_accept_invalid_\w+\(true/],
        calls: ['*.danger_accept_invalid_{certs,hostnames}'],
        when: [{at: 0, source: /^true$/}],
        fix: {at: 0, find: /^true$/, put: 'false'},
      },
      {
        prefilter: [/SslVerifyMode::NONE/, /SslConnector/],
        calls: ['*.SslConnector.builder(){,.unwrap()}.set_verify'],
        when: [{at: 0, source: /SslVerifyMode::NONE$/}],
        fix: {at: 0, find: /NONE$/, put: 'PEER'},
      },
    ]),
  },
  {
    id: 'rs-weak-hash',
    language,
    ...WEAKNESSES.hash,
    help: 'Use the sha2 or blake3 crate, and argon2 for passwords.',
    unsafe: 'fn sum(contents: &[u8]) { Md5::digest(contents); }',
    safe: 'fn sum(contents: &[u8]) { Sha256::digest(contents); }',
    match: [
      {
        prefilter: [/\b(Md5|Sha1|md5)::/],
        calls: ['*.{Md5,Sha1}.{new,digest}', 'md5.compute'],
        raise: HIGH_FOR_PASSWORDS,
      },
    ],
  },
  {
    id: 'rs-world-writable',
    language,
    ...WEAKNESSES.writable,
    help: 'Use 0o600 or 0o644 for a file, and 0o700 or 0o755 for a folder or a program.',
    unsafe: 'fn share() { set_permissions(path, Permissions::from_mode(0o777)); }',
    safe: 'fn share() { set_permissions(path, Permissions::from_mode(0o755)); }',
    match: [
      {
        prefilter: [/_mode\(0o[0-7]{2}[2367]\)/],
        calls: ['*.Permissions.from_mode', '*.set_mode'],
        when: [{at: 0, source: /^0o[0-7]{2}[2367]$/}],
      },
    ],
  },
  {
    id: 'rs-solana-missing-signer',
    language,
    title: "A Solana instruction's authority need not sign",
    description:
      "Anyone can pass the authority's public key as this account, and comparing keys does not show that its owner agreed.",
    cwe: 'CWE-862',
    severity: 'high',
    help: "Give the field the type Signer<'info>.",
    unsafe:
      "#[derive(Accounts)]\npub struct Withdraw<'info> {\n    /// CHECK: compared with the vault's\n    pub authority: AccountInfo<'info>,\n}",
    safe: "#[derive(Accounts)]\npub struct Withdraw<'info> {\n    pub authority: Signer<'info>,\n}",
    match: [
      {
        prefilter: ANCHOR_ACCOUNTS,
        node: {
          all: [RAW_ACCOUNT, {has: {field: 'name', regex: '^(authority|admin|signer)$'}}],
          // A program address cannot sign, and a struct with a signer has its authority there.
          not: {any: [annotated('^#\\[account\\([^\\]]*\\b(signer|seeds)\\b|\\bPDA\\b'), {inside: {regex: 'Signer<'}}]},
        },
        unless: [{scope: /\.is_signer\b/}],
      },
    ],
  },
  {
    id: 'rs-solana-unchecked-account',
    language,
    title: 'A Solana account is accepted without any check',
    description:
      'Nothing ties this account to an address or an owner, so a caller can pass one that they made and filled.',
    cwe: 'CWE-345',
    severity: 'medium',
    help: "Use Account<'info, T> or Program<'info, T>, add an address, owner or seeds constraint, or say in a /// CHECK comment why none is needed.",
    unsafe:
      "#[derive(Accounts)]\npub struct Swap<'info> {\n    #[account(mut)]\n    pub pool: UncheckedAccount<'info>,\n}",
    safe: "#[derive(Accounts)]\npub struct Swap<'info> {\n    #[account(mut)]\n    pub pool: Account<'info, Pool>,\n}",
    match: [
      {
        prefilter: ANCHOR_ACCOUNTS,
        node: {
          ...RAW_ACCOUNT,
          not: annotated('^/.*\\bCHECK\\b|^#\\[account\\([^\\]]*\\b(address|owner|seeds|signer|constraint)\\b'),
        },
      },
    ],
  },
  {
    id: 'rs-solana-unchecked-sysvar',
    language,
    title: 'The instructions sysvar is read without checking its address',
    description:
      'These functions take bare bytes, so a caller can pass an account of their own that claims any earlier instruction, such as a signature check.',
    cwe: 'CWE-345',
    severity: 'high',
    help: 'Use load_instruction_at_checked and load_current_index_checked.',
    unsafe: 'fn verify(data: &[u8]) { instructions::load_instruction_at(0, data); }',
    safe: 'fn verify(sysvar: &AccountInfo) { instructions::load_instruction_at_checked(0, sysvar); }',
    match: [
      {
        prefilter: [/load_(instruction_at|current_index)\(/],
        calls: ['*.load_{instruction_at,current_index}'],
        unless: [{scope: /check_id\(|instructions::(ID|id\(\))/}],
      },
    ],
  },
]
