import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { standingIn } from './ownership.ts';

const APP = '{"dependencies": {"expo": "*"}}';
const FILES = {
  'shop/.git/HEAD': '',
  'shop/package.json': APP,
  'shop/src/index.js': '',
  'shop/trees/fix/.git': 'gitdir: /shop/.git/worktrees/fix',
  'shop/trees/fix/package.json': `\ufeff${APP}`,
  'mono/.git/HEAD': '',
  'mono/apps/rider/package.json': APP,
  'mono/apps/driver/package.json': APP,
  'mono/apps/kiosk/.git': 'gitdir: ../../.git/modules/kiosk',
  'mono/apps/kiosk/package.json': APP,
  'mono/packages/ui/package.json': '{"peerDependencies": {"react-native": "*"}}',
  'mono-clone/.git/HEAD': '',
  'mono-clone/apps/rider/package.json': APP,
  'server/.git/HEAD': '',
  'server/package.json': '{ broken',
  'flutter/pubspec.yaml': '',
};
const top = realpathSync(mkdtempSync(path.join(tmpdir(), 'appglass-owners-')));
for (const [file, text] of Object.entries(FILES)) {
  mkdirSync(path.dirname(path.join(top, file)), { recursive: true });
  writeFileSync(path.join(top, file), text);
}
afterAll(() => rmSync(top, { recursive: true }));

test.for([
  ['shop', 'shop', 'own'],
  ['shop/src', 'shop', 'own'],
  ['shop/trees/fix', 'shop/trees/fix', 'own'],
  ['shop', 'shop/trees/fix', 'foreign'],
  ['shop/trees/fix', 'shop', 'foreign'],
  ['mono', 'mono/apps/rider', 'own'],
  ['mono', 'mono/apps/kiosk', 'own'],
  ['mono/packages/ui', 'mono/apps/rider', 'own'],
  ['mono/apps/driver', 'mono/apps/rider', 'foreign'],
  ['mono-clone', 'mono/apps/rider', 'foreign'],
  ['flutter', 'shop', 'foreign'],
  ['server', 'shop', 'open'],
  ['gone', 'shop', 'open'],
  ['.', 'shop', 'own'],
])('to an agent in %s, the project in %s is %s', ([folder, root, standing]) => {
  expect(standingIn(path.join(top, folder), path.join(top, root))).toBe(standing);
});
