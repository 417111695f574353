import { expect, test } from 'vitest';
import { toBuildError } from './build-error.ts';

test('a build error that is only coloured text still has its place', () => {
  const message =
    'SyntaxError: /app/src/A.tsx: Unexpected token (2:6)\n\n\u001b[0m  1 | a\n\u001b[31m>\u001b[39m 2 | const = ;\n    |       ^';
  expect(toBuildError({ message }, '/app')).toMatchObject({
    file: 'src/A.tsx',
    line: 2,
    column: 7,
    message: 'Unexpected token',
  });
});
