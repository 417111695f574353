import { applyEdits, modify, parse, printParseErrorCode, type ParseError } from 'jsonc-parser';
import { lineEndOf, SERVER_NAME, type Format } from './entry.ts';

/** Undefined for a file that is empty but for comments. */
function read(text: string): unknown {
  const errors: ParseError[] = [];
  const root: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [error] = errors;
  if (!error) return root;
  throw new Error(
    `it is not valid JSON (${printParseErrorCode(error.error)} on line ${text.slice(0, error.offset).split('\n').length})`,
  );
}

/** JSON, with or without comments and trailing commas. */
export const json: Format = {
  parse: (text) => read(text) ?? {},
  edit(text, key, fields) {
    const eol = lineEndOf(text);
    const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
    const formattingOptions = { insertSpaces: !indent.startsWith('\t'), tabSize: indent.length, eol };
    return Object.entries(fields).reduce(
      (edited, [field, value]) =>
        applyEdits(edited, modify(edited, [key, SERVER_NAME, field], value, { formattingOptions })),
      read(text) === undefined ? `${text.trimEnd()}${eol}{}${eol}`.trimStart() : text,
    );
  },
};
