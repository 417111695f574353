import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { toCurl } from '../../shared/network/curl.ts';
import { programPath } from '../support/programs.ts';
import { startServer } from './server.ts';

test.skipIf(!programPath('curl') || process.platform === 'win32')(
  'a copied curl command sends the text as it was, and the shell expands nothing',
  async () => {
    await using server = await startServer();
    const text = `@it's $(echo MARK) \`echo MARK\` "$HOME"\n\\`;
    const command = toCurl({
      method: 'POST',
      url: `${server.origin}/echo?q=l'eau&n[]={1,2}&red vase=è%20`,
      requestHeaders: { 'x-note': `'; echo MARK; '` },
      requestBody: { text },
    });
    await promisify(execFile)('sh', ['-c', command], { env: { PATH: process.env.PATH } });
    expect(server.received).toMatchObject([
      {
        url: "/echo?q=l'eau&n[]={1,2}&red%20vase=%C3%A8%20",
        headers: { 'x-note': `'; echo MARK; '` },
        body: Buffer.from(text),
      },
    ]);
  },
);
