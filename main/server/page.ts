import { readFile } from 'node:fs/promises';
import type { ServerResponse } from 'node:http';
import path from 'node:path';
import { ignoring } from '../base/faults.ts';
import { packagePath } from '../base/package.ts';

const TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
  '.png': 'image/png',
  '.woff2': 'font/woff2',
};
// xterm.js sets inline styles.
const POLICY =
  "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; font-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

/** Serves the dashboard's own files. They hold no data, so they need no token. */
export async function servePage(pathname: string, response: ServerResponse): Promise<void> {
  const name = pathname === '/' ? '/index.html' : pathname;
  const type = TYPES[path.extname(name)];
  const content =
    type && /^(\/[\w-][\w.-]*)+$/.test(name)
      ? await readFile(packagePath('dist', 'renderer', name)).catch(ignoring('ENOENT', 'ENOTDIR', 'ENAMETOOLONG'))
      : undefined;
  if (!content) return void response.writeHead(404).end('Not found');
  response
    .writeHead(200, {
      'content-type': type,
      'content-security-policy': POLICY,
      'x-content-type-options': 'nosniff',
      'cache-control': 'no-cache',
    })
    .end(content);
}
