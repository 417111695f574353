import { expect, test } from 'vitest';
import { attachDebugger, bootPhone } from '../phone/phone.ts';
import { startProject } from '../support/app.ts';
import { residentMb } from '../support/processes.ts';
import { median, middleOf, record } from './measure.ts';

const RELOADS = 50;

const within = (work, ours, limit, unit = 'ms') =>
  record({ work, ours, unit, target: `under ${limit} ${unit}`, met: ours < limit });

test('the virtual phone on the sample app, with a warm Metro', { timeout: 900_000 }, async () => {
  await using project = await startProject();
  let phone;
  const boot = async () => {
    phone = await bootPhone(project.port);
    await phone.shows('Glass Shop');
  };
  within(
    'virtual phone: boot to the first screen',
    await median(5, boot, async () => phone?.[Symbol.asyncDispose]()),
    2000,
  );
  await phone[Symbol.asyncDispose]();
  await using last = await bootPhone(project.port);

  within('virtual phone: screenshot as PNG', await median(11, () => last.service('exec:screencap -p')), 100);

  using cdp = await attachDebugger(project.port);
  await cdp.send('Runtime.enable');
  const [times, sizes] = [[], []];
  for (let reload = 0; reload < RELOADS; reload++) {
    // A person or an agent leaves at least this long between two reloads.
    await new Promise((resolve) => setTimeout(resolve, 1000));
    sizes.push(residentMb(last.child.process.pid));
    const began = performance.now();
    const created = cdp.next(({ method }) => method === 'Runtime.executionContextCreated');
    await cdp.send('Page.reload');
    await created;
    await last.shows('Glass Shop');
    times.push(performance.now() - began);
  }
  expect(await last.text()).toContain('Sign in');
  within('virtual phone: reload to the first screen', middleOf(times), 600);
  within(`virtual phone: most memory over ${RELOADS} reloads`, Math.max(...sizes), 300, 'MB');
  within(
    'virtual phone: memory of the last 10 reloads over that of reloads 6 to 15',
    middleOf(sizes.slice(-10)) / middleOf(sizes.slice(5, 15)),
    1.1,
    'x',
  );
});
