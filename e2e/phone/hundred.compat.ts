// One hundred libraries, on the oldest and the newest Expo SDK. It needs the npm registry, and writes the manual's table.
import { writeFileSync } from 'node:fs';
import { format } from 'prettier';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { packagePath } from '../../main/base/package.ts';
import { HUNDRED_PACKAGE, startHundred, versionsOf } from './hundred-app.ts';
import { MUST_BOOT, MUST_WORK } from './hundred.ts';

const SDKS = [53, 57];
const PLANS = { ...MUST_WORK, ...MUST_BOOT };
/** By SDK and library: what the phone said that it lacks, or undefined if the check failed. */
const outcomes = new Map();

const lacking = async (phone) => (await phone.shell('logcat -d -s VirtualPhone:I')).match(/(?<=lacks ).*/g) ?? [];

async function check(phone, name, isFresh) {
  const { during = [], after = [] } = PLANS[name];
  await phone.shell(`cmd connectivity airplane-mode disable; cmd locale set-app-locales ${HUNDRED_PACKAGE}`);
  if (isFresh) await phone.shell(`pm clear ${HUNDRED_PACKAGE}; logcat -c`);
  // The log is kept, so that an error which comes late still fails a check.
  const lackedBefore = await lacking(phone);
  await phone.shell(`am start -W -d hundred://${name} ${HUNDRED_PACKAGE}`);
  for (const step of during) await step(phone);
  await phone.shows(new RegExp(`^(passed ${name}$|failed|Uncaught|Render Error|The app threw|Unable)`, 'm'));
  expect(await phone.text(), await phone.shell('logcat -d *:E')).toContain(`passed ${name}`);
  for (const step of after) await step(phone);
  await phone.keepShot(name.replace(/\W+/g, '-'));
  expect(await phone.shell('logcat -d *:E')).toBe('');
  const lacks = (await lacking(phone)).filter((lack) => !lackedBefore.includes(lack));
  if (name in MUST_WORK) expect(lacks).toEqual([]);
  return lacks;
}

describe.each(SDKS)('Expo SDK %i', (sdk) => {
  let app;
  /** A failure may leave a dialog or LogBox over the next check. */
  let isSpoilt = true;
  beforeAll(async () => {
    app = await startHundred(sdk);
    return () => app[Symbol.asyncDispose]();
  }, 3_000_000);

  test.each(Object.keys(PLANS).filter((name) => versionsOf(sdk)[name]))('%s', async (name) => {
    outcomes.set(`${sdk} ${name}`, undefined);
    const isFresh = isSpoilt || PLANS[name].isCold;
    isSpoilt = true;
    outcomes.set(`${sdk} ${name}`, await check(app.phone, name, isFresh));
    isSpoilt = false;
  });
});

function table(names, hasLacks) {
  const cell = (sdk, name) => {
    const version = versionsOf(sdk)[name];
    return !version ? 'not in it' : outcomes.get(`${sdk} ${name}`) ? version : `${version} **fails**`;
  };
  const lacks = (name) => [...new Set(SDKS.flatMap((sdk) => outcomes.get(`${sdk} ${name}`) ?? []))].join(', ');
  const head = ['Library', ...SDKS.map((sdk) => `SDK ${sdk}`), ...(hasLacks ? ['Named as lacking'] : [])];
  const rows = names.map((name) => [name, ...SDKS.map((sdk) => cell(sdk, name)), ...(hasLacks ? [lacks(name)] : [])]);
  return [head, head.map(() => '---'), ...rows].map((row) => `| ${row.join(' | ')} |`).join('\n');
}

afterAll(async () => {
  const expected = SDKS.flatMap((sdk) => Object.keys(PLANS).filter((name) => versionsOf(sdk)[name]));
  // A filtered run leaves the table alone.
  if (outcomes.size < expected.length) return;
  const page = [
    '# Libraries on the virtual phone',
    '`npm run compat` writes this page. One app uses each library as its README says and any error in the log fails the check. That is one main path, not every feature: [the virtual phone](virtual-phone.md#libraries) lists known gaps.',
    '## These work',
    table(Object.keys(MUST_WORK), false),
    '## These boot',
    'Their views are placeholders, and a call that needs their native code to return a value fails by name.',
    table(Object.keys(MUST_BOOT), true),
  ];
  writeFileSync(packagePath('docs', 'phone-libraries.md'), await format(page.join('\n\n'), { parser: 'markdown' }));
});
