import { parse, stringify, TomlError } from 'smol-toml';
import { lineEndOf, SERVER_NAME, type Format, type Table } from './entry.ts';

type Servers = Record<string, Record<string, Table | undefined> | undefined>;

/** The file's headers, assignments, comments and empty lines. A value may run over several lines. */
function* statementsOf(text: string): Generator<{ source: string; content: Table }> {
  let source = '';
  for (const line of text.split(/(?<=\n)/)) {
    source += line;
    try {
      yield { source, content: parse(source) };
      source = '';
    } catch (error) {
      // It goes on in the next line.
      if (!(error instanceof TomlError)) throw error;
    }
  }
}

/** No TOML library keeps comments, so only the statements that set a changed field are swapped, as text. */
export const toml: Format = {
  parse(text) {
    try {
      return parse(text);
    } catch (cause) {
      throw cause instanceof TomlError ? new Error(`it is not valid TOML (line ${cause.line})`, { cause }) : cause;
    }
  },
  edit(text, key, { env, ...fields }) {
    const eol = lineEndOf(text);
    const write = (table: Table) => `${stringify(table).trim()}\n`.replaceAll('\n', eol);
    const inOurTable = (table: Table) => eol + write({ [key]: { [SERVER_NAME]: table } });
    const isChanged = (table: Table) => Object.keys(table).some((field) => field in fields || (field === 'env' && env));
    let edited = '';
    let hasHeader = false;
    /** What the latest header names within our entry: nothing for the entry itself, or a table of it. */
    let section: Table | undefined;
    for (const { source, content } of statementsOf(text.replace(/[^\n]$/, `$&${eol}`))) {
      const isHeader = /^\s*\[/.test(source);
      if (isHeader) section = (content as Servers)[key]?.[SERVER_NAME];
      const isEntry = section !== undefined && !Object.keys(section).length;
      const isComment = !Object.keys(content).length;
      if (isComment || !section || !isChanged(isEntry && !isHeader ? content : section)) edited += source;
      if (isEntry && isHeader) {
        hasHeader = true;
        edited += write(fields).trimStart();
      }
    }
    return `${edited}${hasHeader ? '' : inOurTable(fields)}${env ? inOurTable({ env }) : ''}`.replace(
      /^\r?\n/,
      text ? '$&' : '',
    );
  },
};
