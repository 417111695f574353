import type { Sqlite3Static } from '@sqlite.org/sqlite-wasm';

export type Value = string | number | Uint8Array | null;
export type Parameter = Value | boolean | undefined;
export type ChangeListener = (change: { schema: string; table: string; rowId: number; action: string }) => void;

/** One connection of SQLite's, with its statements as pointers. */
export class Connection {
  readonly #pointer: number;
  readonly #statements = new Set<number>();

  constructor(
    private readonly sqlite: Sqlite3Static,
    file: string,
    content?: Uint8Array,
  ) {
    const { capi, wasm } = sqlite;
    const flags = capi.SQLITE_OPEN_READWRITE | capi.SQLITE_OPEN_CREATE;
    const { code, pointer } = this.#withOut((out) => capi.sqlite3_open_v2(file, out, flags, 0));
    this.#pointer = pointer;
    if (code) {
      capi.sqlite3_close_v2(pointer);
      throw new Error(`Could not open database ${file}.`);
    }
    // SQLite's WebAssembly build differs in these from its default build, which apps have.
    for (const quoting of [capi.SQLITE_DBCONFIG_DQS_DML, capi.SQLITE_DBCONFIG_DQS_DDL])
      capi.sqlite3_db_config(pointer, quoting, 1, 0);
    this.exec('PRAGMA recursive_triggers = OFF; PRAGMA page_size = 4096');
    if (!content) return;
    const owned = capi.SQLITE_DESERIALIZE_FREEONCLOSE | capi.SQLITE_DESERIALIZE_RESIZEABLE;
    const copy = wasm.allocFromTypedArray(new Uint8Array(content));
    this.#check(capi.sqlite3_deserialize(pointer, 'main', copy, content.length, content.length, owned));
  }

  get isInTransaction(): boolean {
    // The package's types leave this function out.
    const capi = this.sqlite.capi as unknown as { sqlite3_get_autocommit(connection: number): number };
    return !capi.sqlite3_get_autocommit(this.#pointer);
  }

  get outcome(): { lastInsertRowId: number; changes: number } {
    const { capi } = this.sqlite;
    const lastInsertRowId = Number(capi.sqlite3_last_insert_rowid(this.#pointer));
    return { lastInsertRowId, changes: capi.sqlite3_changes(this.#pointer) };
  }

  exec(sql: string): void {
    this.#check(this.sqlite.capi.sqlite3_exec(this.#pointer, sql, 0, 0, 0));
  }

  prepare(sql: string): number {
    const { code, pointer } = this.#withOut((out) =>
      this.sqlite.capi.sqlite3_prepare_v2(this.#pointer, sql, -1, out, 0),
    );
    this.#check(code);
    this.#statements.add(pointer);
    return pointer;
  }

  /** Starts a statement again. A number is a parameter's place from 1, and a string its name. */
  bind(statement: number, parameters: [number | string, Parameter][]): void {
    const { capi } = this.sqlite;
    capi.sqlite3_reset(statement);
    capi.sqlite3_clear_bindings(statement);
    for (const [key, value] of parameters) {
      const index = typeof key === 'number' ? key : capi.sqlite3_bind_parameter_index(statement, key);
      if (index > 0) this.#bindOne(statement, index, typeof value === 'boolean' ? Number(value) : value);
    }
  }

  /** The next row, if there is one. */
  step(statement: number): Value[] | undefined {
    const { capi } = this.sqlite;
    const code = capi.sqlite3_step(statement);
    if (code === capi.SQLITE_DONE) return undefined;
    if (code !== capi.SQLITE_ROW) this.#check(code);
    return this.#columns(statement, (index) => this.#valueAt(statement, index));
  }

  columnNames(statement: number): string[] {
    return this.#columns(statement, (index) => this.sqlite.capi.sqlite3_column_name(statement, index));
  }

  reset(statement: number): void {
    this.#check(this.sqlite.capi.sqlite3_reset(statement));
  }

  finalize(statement: number): void {
    if (this.#statements.delete(statement)) this.#check(this.sqlite.capi.sqlite3_finalize(statement));
  }

  serialize(schema: string): Uint8Array {
    return this.sqlite.capi.sqlite3_js_db_export(this.#pointer, schema);
  }

  fileOf(schema: string): string {
    return this.sqlite.capi.sqlite3_db_filename(this.#pointer, schema);
  }

  onChange(listener: ChangeListener): void {
    const { capi } = this.sqlite;
    const actions: Record<number, string> = {
      [capi.SQLITE_INSERT]: 'insert',
      [capi.SQLITE_UPDATE]: 'update',
      [capi.SQLITE_DELETE]: 'delete',
    };
    capi.sqlite3_update_hook(
      this.#pointer,
      (_context, action, schema, table, rowId) =>
        listener({ schema, table, rowId: Number(rowId), action: actions[action] ?? 'unknown' }),
      0,
    );
  }

  close(): void {
    const { capi } = this.sqlite;
    for (const statement of this.#statements) capi.sqlite3_finalize(statement);
    this.#statements.clear();
    capi.sqlite3_close_v2(this.#pointer);
  }

  #bindOne(statement: number, index: number, value: Value | undefined): void {
    const { capi, wasm } = this.sqlite;
    if (value === null || value === undefined) capi.sqlite3_bind_null(statement, index);
    else if (Number.isSafeInteger(value)) capi.sqlite3_bind_int64(statement, index, BigInt(value as number));
    else if (typeof value === 'number') capi.sqlite3_bind_double(statement, index, value);
    else {
      const bytes = new Uint8Array(typeof value === 'string' ? Buffer.from(value) : value);
      const bind = typeof value === 'string' ? capi.sqlite3_bind_text : capi.sqlite3_bind_blob;
      bind(statement, index, wasm.allocFromTypedArray(bytes), bytes.length, capi.SQLITE_WASM_DEALLOC);
    }
  }

  #valueAt(statement: number, index: number): Value {
    const { capi, wasm } = this.sqlite;
    const type = capi.sqlite3_column_type(statement, index);
    if (type === capi.SQLITE_NULL) return null;
    if (type === capi.SQLITE_INTEGER || type === capi.SQLITE_FLOAT) return capi.sqlite3_column_double(statement, index);
    const start = capi.sqlite3_column_blob(statement, index);
    const bytes = wasm.heap8u().slice(start, start + capi.sqlite3_column_bytes(statement, index));
    return type === capi.SQLITE_TEXT ? Buffer.from(bytes.buffer).toString() : bytes;
  }

  #columns<T>(statement: number, read: (index: number) => T): T[] {
    return Array.from({ length: this.sqlite.capi.sqlite3_column_count(statement) }, (_, index) => read(index));
  }

  /** Calls a function of SQLite's that gives a pointer through an argument. */
  #withOut(call: (out: number) => number): { code: number; pointer: number } {
    const { wasm } = this.sqlite;
    const mark = wasm.pstack.pointer;
    try {
      const out = wasm.pstack.allocPtr();
      return { code: call(out), pointer: wasm.peekPtr(out) };
    } finally {
      wasm.pstack.restore(mark);
    }
  }

  #check(code: number): void {
    if (!code) return;
    const message = `Error code ${code}: ${this.sqlite.capi.sqlite3_errmsg(this.#pointer)}`;
    throw Object.assign(new Error(message), { code: 'ERR_INTERNAL_SQLITE_ERROR' });
  }
}
