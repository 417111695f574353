import { expect, test } from 'vitest';
import { parseDiff } from './changed-lines.ts';

test('a diff gives the new lines of each file, whatever those lines hold', () => {
  const diff = [
    '--- a/src/my cart.ts\t',
    '+++ b/src/my cart.ts\t',
    '@@ -3 +3,2 @@ function total() {',
    '-old',
    '+++ b/not-a-file.ts',
    '+@@ -1 +90 @@',
    '@@ -9,2 +10,0 @@',
    '-gone',
    '-gone',
    '@@ -20 +19 @@',
    '-last',
    '\\ No newline at end of file',
    '+last',
    '--- a/deleted.ts',
    '+++ /dev/null',
    '@@ -1 +0,0 @@',
    '-gone',
  ];
  expect([...parseDiff(diff.join('\n'))]).toEqual([['src/my cart.ts', [3, 4, 19]]]);
});
