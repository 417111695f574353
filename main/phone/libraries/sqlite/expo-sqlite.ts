import { existsSync, mkdirSync } from 'node:fs';
import path from 'node:path';
import { types } from 'node:util';
import type { Sqlite3Static } from '@sqlite.org/sqlite-wasm';
import type { NativeModule } from '../../modules/host.ts';
import type { Run } from '../../run/run.ts';
import type { Library, Linked } from '../library.ts';
import { Connection, type Parameter, type Value } from './connection.ts';
import { installPhoneFiles } from './vfs.ts';

interface Options {
  enableChangeListener?: boolean;
  useNewConnection?: boolean;
}

/** One `NativeDatabase`. The app gets the same one each time that it opens a file with the same options. */
interface Database {
  file: string;
  options: Options;
  connection: Connection;
  users: number;
}

const IN_MEMORY = ':memory:';
const closed = () => Object.assign(new Error('Access to closed resource'), { code: 'ERR_ACCESS_CLOSED_RESOURCE' });
const pathOf = (location: string) =>
  location.startsWith('file:') ? decodeURIComponent(new URL(location).pathname) : location;

/** Each method as `NAMESync` and `NAMEAsync`. A failure is worded as Expo's modules word it. */
function bothWays({ js }: Run, owner: string, methods: Record<string, (this: object, ...args: never[]) => unknown>) {
  const named = (name: string, method: (...args: never[]) => unknown) =>
    function (this: object, ...args: never[]) {
      try {
        return method.apply(this, args);
      } catch (error) {
        const { message, code } = error as NodeJS.ErrnoException;
        const worded = `Call to function '${owner}.${name}' has been rejected.\n→ Caused by: ${message}`;
        throw Object.assign(new js.global.Error(worded), code && { code });
      }
    };
  const members: NativeModule = {};
  for (const [name, method] of Object.entries(methods)) {
    members[`${name}Sync`] = named(`${name}Sync`, method);
    members[`${name}Async`] = function (this: object, ...args: never[]) {
      return js.promise(() => named(`${name}Async`, method).apply(this, args));
    };
  }
  return members;
}

function createModule(run: Run, linked: Linked, sqlite: Sqlite3Static): NativeModule {
  const { js, storage, missing } = run;
  const databases = new Map<object, Database>();
  const statements = new WeakMap<object, { connection: Connection; pointer: number; database: object }>();
  const databaseOf = (handle: object) => {
    const database = databases.get(handle);
    if (!database) throw closed();
    return database;
  };
  const statementOf = (handle: object) => {
    const statement = statements.get(handle);
    if (!statement || !databases.has(statement.database)) throw closed();
    return statement;
  };
  const inApp = <T>(items: T[]) => Object.assign(js.copy([]), items);
  const rowInApp = (row: Value[]) =>
    inApp(row.map((value) => (types.isUint8Array(value) ? new js.global.Uint8Array(value) : value)));
  const exists = (file: string) => existsSync(storage.hostPath(file));
  const ensureFolder = (file: string) =>
    void (file !== IN_MEMORY && mkdirSync(path.dirname(storage.hostPath(file)), { recursive: true }));
  const lacking = (feature: string) => () => {
    missing.note(feature);
    throw new Error(`The virtual phone lacks ${feature}.`);
  };

  class NativeDatabase extends linked.expo.SharedObject {
    constructor(location: string, options: Options = {}, content?: Uint8Array) {
      super();
      const file = content ? IN_MEMORY : pathOf(location);
      const isSame = (other: Database) =>
        other.file === file && JSON.stringify(other.options) === JSON.stringify(options);
      const [handle, shared] = [...databases].find(([, other]) => isSame(other)) ?? [];
      if (shared && !content && !options.useNewConnection) {
        shared.users++;
        return handle as NativeDatabase;
      }
      ensureFolder(file);
      databases.set(this, { file, options, connection: new Connection(sqlite, file, content), users: 1 });
    }
  }
  Object.assign(
    NativeDatabase.prototype,
    bothWays(run, 'NativeDatabase', {
      init() {
        const { connection, options } = databaseOf(this);
        if (!options.enableChangeListener) return;
        connection.onChange(({ schema, table, rowId, action }) =>
          linked.emitExpo('ExpoSQLite', 'onDatabaseChange', {
            databaseName: schema,
            databaseFilePath: connection.fileOf(schema),
            tableName: table,
            rowId,
            typeId: action,
          }),
        );
      },
      isInTransaction() {
        return databaseOf(this).connection.isInTransaction;
      },
      close() {
        const database = databaseOf(this);
        if (--database.users) return;
        databases.delete(this);
        database.connection.close();
      },
      exec(sql: string) {
        databaseOf(this).connection.exec(sql);
      },
      serialize(schema: string) {
        return new js.global.Uint8Array(databaseOf(this).connection.serialize(schema));
      },
      prepare(statement: object, sql: string) {
        const { connection } = databaseOf(this);
        statements.set(statement, { connection, pointer: connection.prepare(sql), database: this });
      },
      createSession: lacking('SQLite sessions'),
      loadExtension: lacking('SQLite extensions'),
    }),
  );

  class NativeStatement extends linked.expo.SharedObject {}
  Object.assign(
    NativeStatement.prototype,
    bothWays(run, 'NativeStatement', {
      run(_database: object, plain: Record<string, Parameter>, blobs: Record<string, Uint8Array>, byPlace: boolean) {
        const { connection, pointer } = statementOf(this);
        const parameters = Object.entries({ ...plain, ...blobs });
        const odd = parameters.find(([key, value]) => typeof value === 'object' && value && !(key in blobs));
        if (odd) throw new Error(`Parameter ${odd[0]} is an object, which cannot be bound.`);
        connection.bind(
          pointer,
          parameters.map(([key, value]) => [byPlace ? Number(key) + 1 : key, value]),
        );
        const firstRowValues = rowInApp(connection.step(pointer) ?? []);
        return Object.assign(js.copy(connection.outcome), { firstRowValues });
      },
      step() {
        const { connection, pointer } = statementOf(this);
        const row = connection.step(pointer);
        return row ? rowInApp(row) : null;
      },
      getAll() {
        const { connection, pointer } = statementOf(this);
        const rows = [];
        for (let row = connection.step(pointer); row; row = connection.step(pointer)) rows.push(rowInApp(row));
        return inApp(rows);
      },
      reset() {
        const { connection, pointer } = statementOf(this);
        connection.reset(pointer);
      },
      getColumnNames() {
        const { connection, pointer } = statementOf(this);
        return js.copy(connection.columnNames(pointer));
      },
      finalize() {
        const { connection, pointer } = statementOf(this);
        statements.delete(this);
        connection.finalize(pointer);
      },
    }),
  );

  return {
    defaultDatabaseDirectory: `${storage.appFolder}/files/SQLite`,
    bundledExtensions: js.copy({}),
    NativeDatabase,
    NativeStatement,
    NativeSession: class NativeSession extends linked.expo.SharedObject {},
    ...bothWays(run, 'ExpoSQLite', {
      ensureDatabasePathExists: ensureFolder,
      deleteDatabase(location: string) {
        const file = pathOf(location);
        if ([...databases.values()].some((database) => database.file === file))
          throw new Error(
            `Unable to delete database '${location}' that is currently open. Close it prior to deletion.`,
          );
        if (file === IN_MEMORY) return;
        if (!exists(file)) throw new Error(`Database '${location}' not found`);
        storage.remove(file);
      },
      importAssetDatabase(file: string, asset: string, overwrite: boolean) {
        if (overwrite || !exists(file)) storage.write(file, storage.read(asset));
      },
      backupDatabase: lacking('SQLite backups'),
    }),
  };
}

/** expo-sqlite on SQLite's own WebAssembly build. Each database is a real file where a device would keep it. */
export const expoSqlite: Library = {
  package: 'expo-sqlite',
  versions: '>=15',
  async expoModules(run, linked) {
    const { default: start } = await import('@sqlite.org/sqlite-wasm');
    const sqlite = await start();
    installPhoneFiles(sqlite, run.storage);
    return { ExpoSQLite: createModule(run, linked, sqlite) };
  },
};
