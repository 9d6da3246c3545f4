import {dirname} from 'node:path'
import {CliError, hasCode, isCliError, messageOf, type RunContext} from '@terminal221b/contracts'
import {discardIndex, indexPath, withIndexLock} from '@terminal221b/kit/history'
import {type ConfinedFolder, stateFiles} from '@terminal221b/kit/storage'
import type Libsql from 'libsql'
import manifest from '../../package.json' with {type: 'json'}

export type Database = Libsql.Database

/** Raise it when the tables, the steps or the tokens change. An index of another version is built again. */
const VERSION = 1

// `words` holds no text, only where each word is. A step's id is its time, so the latest hits are found first and a
// search can stop at its limit.
const TABLES = `
  CREATE TABLE journals (id INTEGER PRIMARY KEY, session TEXT UNIQUE, bytes INTEGER, modified INTEGER);
  CREATE TABLE progress (journal INTEGER PRIMARY KEY, agent TEXT, workspace TEXT, state TEXT);
  CREATE TABLE steps (id INTEGER PRIMARY KEY, journal INTEGER, line INTEGER, offset INTEGER, prompt TEXT);
  CREATE INDEX steps_by_journal ON steps (journal);
  CREATE TABLE visits (journal INTEGER, path TEXT, at INTEGER, PRIMARY KEY (journal, path)) WITHOUT ROWID;
  CREATE VIRTUAL TABLE words USING fts5 (text, tags, content = '', contentless_delete = 1,
    tokenize = 'unicode61 remove_diacritics 2');
  PRAGMA user_version = ${VERSION};`

const versionOf = (database: Database): unknown => database.prepare('PRAGMA user_version').pluck().all()[0]

/**
 * libsql's script is inlined, and package.json names the binaries. Its own list would install those of both C libraries
 * on Linux, at 10 MB each.
 */
async function openDatabase(path: string, files: ConfinedFolder): Promise<Database> {
  const {default: Library} = await import('libsql').catch((error: unknown) => {
    const [missing] = /@libsql\/[\w-]+/.exec(messageOf(error)) ?? []
    throw new CliError('plugin_broken', `SQLite cannot be loaded: ${messageOf(error).split('\n')[0]}`, [
      missing
        ? `Install it beside terminal221b: npm install --global ${missing}@${manifest.devDependencies.libsql}`
        : 'Install terminal221b again.',
    ])
  })
  // SQLite would make a file that others can read.
  files.append(path, '')
  return new Library(path)
}

async function using<T>(path: string, files: ConfinedFolder, work: (database: Database) => Promise<T>): Promise<T> {
  const database = await openDatabase(path, files)
  try {
    const version = versionOf(database)
    if (version === 0) database.exec(`BEGIN; ${TABLES} COMMIT`)
    else if (version !== VERSION) throw new Error('it was made by another release')
    // What is deleted must not stay readable in the file's free pages.
    database.exec('PRAGMA secure_delete = ON')
    return await work(database)
  } finally {
    if (database.inTransaction) database.exec('ROLLBACK')
    database.close()
  }
}

function isDamage(error: unknown): boolean {
  if (isCliError(error) || (error instanceof Error && 'syscall' in error)) return false
  return !hasCode(error, 'SQLITE_FULL', 'SQLITE_READONLY', 'SQLITE_CANTOPEN')
}

/** Gives `work` the index, one process at a time. It holds nothing that the journals do not, so a bad one is dropped. */
export function withIndex<T>(
  {directories, signal, terminal}: RunContext,
  rebuild: boolean,
  work: (database: Database) => Promise<T>,
): Promise<T> {
  const path = indexPath(directories.state)
  const failure = (error: unknown): unknown =>
    error instanceof Error && error.name === 'SqliteError'
      ? new CliError('io_error', `The history index cannot be used: ${error.message}.`, [
          `Check the free space and the permissions of ${dirname(path)}.`,
        ])
      : error
  return withIndexLock(directories.state, signal, async () => {
    if (rebuild) discardIndex(directories.state)
    try {
      return await using(path, stateFiles(directories), work)
    } catch (error) {
      if (!isDamage(error)) throw failure(error)
      terminal.warn(`The history index is being built again, since it could not be read (${messageOf(error)}).`)
      discardIndex(directories.state)
      return using(path, stateFiles(directories), work).catch((again: unknown) => Promise.reject(failure(again)))
    }
  })
}
