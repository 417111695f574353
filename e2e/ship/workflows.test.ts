import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { runProgram } from '../support/cli.ts';
import { programPath } from '../support/programs.ts';

const ACTIONLINT = programPath('actionlint');

test.skipIf(!ACTIONLINT)('actionlint accepts the workflows', async () => {
  const files = readdirSync('.github/workflows').map((file) => `.github/workflows/${file}`);
  expect(await runProgram(ACTIONLINT, files)).toEqual({ code: 0, stdout: '', stderr: '' });
});
