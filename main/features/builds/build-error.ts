import path from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import type { BuildError } from '../../../shared/dashboard/builds.ts';
import type { MetroError } from '../../../shared/probe/builds.ts';
import { cut } from '../../base/text.ts';

const MAX_MESSAGE_CHARS = 1000;
const FRAME_LINE = /^[> ]\s*\d* \|/;
/** Babel: `[SyntaxError: ]/app/src/A.tsx: Unexpected token (12:4)`. */
const SYNTAX = /^(?:\w*Error: )?(.+?\.\w+): (.*)$/s;
const UNRESOLVED = /^Unable to resolve (?:module )?\S+ from "?(.+?)"?(?::\s|:?$)/m;

/** One shape for an error from Metro's HTTP answer, its hot socket, or its events, which give only the text. */
export function toBuildError(error: MetroError, projectRoot?: string): BuildError {
  const lines = stripVTControlCharacters(error.message ?? '').split(/\r?\n/);
  const frame = lines.filter((line) => FRAME_LINE.test(line));
  const text = lines
    .slice(0, frame[0] ? lines.indexOf(frame[0]) : undefined)
    .join('\n')
    .trim();
  const unresolved = UNRESOLVED.exec(text);
  const syntax = unresolved ? undefined : SYNTAX.exec(text);
  const file =
    error.originModulePath ??
    unresolved?.[1] ??
    (syntax?.[1] && path.isAbsolute(syntax[1]) ? syntax[1] : error.filename);
  const message = (syntax && file ? (syntax[2] ?? '') : text).replace(/ \(\d+:\d+\):?$/m, '');
  const marked = frame.findIndex((line) => line.startsWith('>'));
  const caret = /\| (\s*)\^/.exec(frame[marked + 1] ?? '')?.[1];
  return {
    type: unresolved ? 'UnableToResolveError' : (error.type ?? 'BuildError'),
    message: cut(projectRoot ? message.replaceAll(projectRoot + path.sep, '') : message, MAX_MESSAGE_CHARS),
    file: (file && projectRoot && path.isAbsolute(file) ? path.relative(projectRoot, file) : file)?.replaceAll(
      '\\',
      '/',
    ),
    line: error.lineNumber || Number(/\d+/.exec(frame[marked] ?? '')?.[0]) || undefined,
    column: caret === undefined ? error.column && error.column + 1 : caret.length + 1,
    codeFrame: frame.map((line) => cut(line, 300)).join('\n') || undefined,
  };
}

export const errorPlace = ({ file, line, column }: BuildError): string =>
  file ? [file, line, line && column].filter(Boolean).join(':') : 'the bundle';

export const errorHeadline = (error: BuildError): string => `${errorPlace(error)}: ${error.message.split('\n', 1)[0]}`;

export const errorText = (error: BuildError): string =>
  `build error in ${errorPlace(error)}: ${[error.message, error.codeFrame ?? []].flat().join('\n').replace(/\n+/g, '\n  ')}`;
