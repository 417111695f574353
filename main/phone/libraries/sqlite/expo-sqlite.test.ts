import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createBaseClasses } from '../../expo/classes.ts';
import { JsContext } from '../../run/js-context.ts';
import { Storage } from '../../storage.ts';
import { expoSqlite } from './expo-sqlite.ts';

const FILE = '/data/user/0/app/files/SQLite/notes.db';

function phone() {
  const folder = mkdtempSync(path.join(tmpdir(), 'sqlite-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  const storage = new Storage(path.join(folder, 'phone'), 'app');
  /** One run of the app. It calls the module as expo-sqlite's JS does. */
  async function start() {
    const events = [];
    const linked = { expo: createBaseClasses(), emitExpo: (_module, _event, payload) => events.push(payload) };
    const { ExpoSQLite: module } = await expoSqlite.expoModules({ js: new JsContext(() => {}), storage }, linked);
    function open(options = {}, content?) {
      const database = new module.NativeDatabase(FILE, options, content);
      database.initSync();
      function rows(sql, plain = {}, blobs = {}) {
        const statement = new module.NativeStatement();
        database.prepareSync(statement, sql);
        const { firstRowValues } = statement.runSync(database, plain, blobs, !sql.includes('$'));
        const all = firstRowValues.length ? [firstRowValues, ...statement.getAllSync()] : [];
        statement.finalizeSync();
        return all.map((row) => Array.from(row, (value) => (ArrayBuffer.isView(value) ? [...value] : value)));
      }
      return Object.assign(database, { rows });
    }
    return { module, open, events };
  }
  return { folder, storage, start };
}

test.for(['delete', 'wal'])('in %s mode, what was committed outlasts a run that is killed', async (mode) => {
  const { start, storage } = phone();
  const before = (await start()).open();
  expect(before.rows(`PRAGMA journal_mode = ${mode}`)).toEqual([[mode]]);
  before.execSync("CREATE TABLE notes (title); INSERT INTO notes VALUES ('kept')");
  before.execSync("PRAGMA cache_size = 1; BEGIN; INSERT INTO notes VALUES (zeroblob(200000)), ('lost')");

  expect((await start()).open().rows('SELECT * FROM notes')).toEqual([['kept']]);
  expect(readFileSync(storage.hostPath(FILE), 'latin1')).toMatch(/^SQLite format 3/);
});

test.for(['delete', 'wal'])('in %s mode, a second connection neither sees nor joins a transaction', async (mode) => {
  const { open } = await phone().start();
  const [first, second] = [open(), open({ useNewConnection: true })];
  first.execSync(`PRAGMA journal_mode = ${mode}; CREATE TABLE notes (title); BEGIN; INSERT INTO notes VALUES (1)`);
  expect([first.isInTransactionSync(), second.rows('SELECT * FROM notes')]).toEqual([true, []]);
  expect(() => second.execSync('INSERT INTO notes VALUES (2)')).toThrow('database is locked');
  first.execSync('COMMIT');
  expect(second.rows('SELECT * FROM notes')).toEqual([[1]]);
});

test('values keep their type, by place and by name', async () => {
  const { rows } = (await phone().start()).open();
  const plain = { 0: 2 ** 40, 1: 1.5, 2: 'a\0é😀', 3: '', 4: null, 5: true };
  const blobs = { 6: Uint8Array.of(1, 2), 7: new ArrayBuffer(0) };
  expect(rows('SELECT ?, ?, ?, ?, ?, ?, ?, ?', plain, blobs)).toEqual([
    [2 ** 40, 1.5, 'a\0é😀', '', null, 1, [1, 2], []],
  ]);
  expect(rows('SELECT typeof($whole), "a string"', { $whole: 3 })).toEqual([['integer', 'a string']]);
  expect(rows('SELECT abs(unixepoch() - ?) < 600', { 0: Date.now() / 1000 })).toEqual([[1]]);
  expect(() => rows('SELECT ?', { 0: {} })).toThrow('cannot be bound');
});

test("a failure has SQLite's message and Expo's code, and a closed database refuses", async () => {
  const { module, open } = await phone().start();
  const [database, again] = [open(), open()];
  await expect(database.execAsync('SELECT * FROM nowhere')).rejects.toMatchObject({
    code: 'ERR_INTERNAL_SQLITE_ERROR',
    message: expect.stringContaining('no such table: nowhere'),
  });
  again.closeSync();
  expect(() => module.deleteDatabaseSync(FILE)).toThrow('currently open');
  database.closeSync();
  expect(() => database.execSync('SELECT 1')).toThrow('closed resource');
  module.deleteDatabaseSync(FILE);
  expect(() => module.deleteDatabaseSync(FILE)).toThrow('not found');
});

test('changes are announced, and a serialized database opens', async () => {
  const { open, events } = await phone().start();
  const database = open({ enableChangeListener: true });
  database.execSync("CREATE TABLE notes (title); INSERT INTO notes VALUES ('one')");
  expect(events).toEqual([
    { databaseName: 'main', databaseFilePath: FILE, tableName: 'notes', rowId: 1, typeId: 'insert' },
  ]);
  expect(open({}, database.serializeSync('main')).rows('SELECT * FROM notes')).toEqual([['one']]);
});

test("a file that SQL names lies in the phone's folder", async () => {
  const { start, folder, storage } = phone();
  (await start()).open().execSync("VACUUM INTO '/../copy.db'");
  expect([path.join(folder, 'copy.db'), storage.hostPath('/copy.db')].map(existsSync)).toEqual([false, true]);
});
