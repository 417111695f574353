import { expect } from 'vitest';
import { test as base } from './lab.ts';
import { attachDebugger, bootPhone, listPages, PACKAGE } from './phone.ts';

const test = base.extend({
  /** The shared phone, with its app in a new process. */
  phone: async ({ lab: { phone, project } }, use) => {
    await stopApp(phone, project);
    await phone.shell(`am start -W ${PACKAGE}`);
    await use(phone);
  },
  /** Boots another phone, in place of the shared one. */
  boot: ({ lab: { phone, project } }, use) =>
    use(async (...args) => {
      await stopApp(phone, project);
      return bootPhone(project.port, args);
    }),
});

async function stopApp(phone, project) {
  await phone.shell(`am force-stop ${PACKAGE}`);
  await expect.poll(() => listPages(project.port)).toEqual([]);
}

const PROMISE_WORK = 'void Promise.resolve().then(function () {})';
const nativeKb = async (phone) =>
  Number(/Native Heap: +(\d+)/.exec(await phone.shell(`dumpsys meminfo ${PACKAGE}`))[1]);
const repeat = (times, send) => Promise.all(Array.from({ length: times }, send));

/** Sends a command after each bit of promise work, and gives how many were answered. */
async function interruptPromises(cdp, method, rounds = 10) {
  for (let answered = 0; answered < rounds; answered++) {
    await cdp.evaluate(PROMISE_WORK);
    // Its answer comes when the handler has run.
    await cdp.evaluate('0');
    if (typeof (await Promise.race([cdp.send(method), cdp.closed])) === 'string') return answered;
  }
  return rounds;
}

test('interrupts that follow promise work end the process with SIGSEGV', async ({ phone, project }) => {
  using cdp = await attachDebugger(project.port);
  for (const harmless of ['Runtime.enable', 'Log.clear', 'Network.enable', 'ReactNativeApplication.enable'])
    expect(await interruptPromises(cdp, harmless)).toBe(10);
  expect(await interruptPromises(cdp, 'Unknown.method')).toBe(6);
  expect(await cdp.closed).toContain('CONNECTION_LOST');
  expect(cdp.events('Runtime.executionContextDestroyed')).toEqual([]);
  expect(await phone.shell('logcat -d -b crash')).toMatch(/Fatal signal 11 \(SIGSEGV\)[^]*>>> dev.appglass.lab <<</);
  expect(await phone.shell(`dumpsys meminfo ${PACKAGE}`)).toContain('No process found');
});

test('interrupts that land in an evaluation are harmless', async ({ phone: _, project }) => {
  using cdp = await attachDebugger(project.port);
  await cdp.send('Runtime.addBinding', { name: 'report' });
  for (let round = 0; round < 12; round++) {
    await cdp.evaluate(PROMISE_WORK);
    const isSpinning = cdp.nextEvent('Runtime.bindingCalled');
    const spin = cdp.valueOf('var isFree = false; report(""); while (!isFree); "freed"');
    const { executionContextId } = await isSpinning;
    await cdp.send('Runtime.enable');
    await cdp.send('Runtime.releaseObjectGroup', { objectGroup: 'ConsoleObjectGroup' });
    await cdp.send('Runtime.callFunctionOn', {
      executionContextId,
      functionDeclaration: 'function () { isFree = true }',
    });
    expect(await spin).toBe('freed');
  }
});

test("a preview that cuts an error's stack inside a character aborts the process", async ({ phone, project }) => {
  using cdp = await attachDebugger(project.port);
  const log = (start) => cdp.evaluate(`console.log({ error: new Error("${start}" + "é".repeat(60)) })`);
  await log('x');
  await cdp.send('Runtime.enable');
  await log('xx');
  expect(cdp.events('Runtime.consoleAPICalled').at(-1).args[0].preview.properties[0].value).toMatch(/^Error: xxé+…$/);
  void log('x');
  await cdp.closed;
  expect(await phone.shell('logcat -d -b crash')).toContain('Fatal signal 6 (SIGABRT)');
});

test('evaluations hold memory until something allocates, and too many get the app killed', async ({
  phone,
  project,
}) => {
  using cdp = await attachDebugger(project.port);
  const idleKb = await nativeKb(phone);
  await repeat(300, () => cdp.evaluate('1'));
  expect((await nativeKb(phone)) - idleKb).toBeGreaterThan(150_000);
  await repeat(2000, () => cdp.evaluate('new ArrayBuffer(65536), 1'));
  expect((await nativeKb(phone)) - idleKb).toBeLessThan(50_000);
  void repeat(4000, () => cdp.evaluate('1'));
  await cdp.closed;
  expect(await phone.shell('logcat -d')).toContain(`lowmemorykiller: Kill '${PACKAGE}'`);
});

test("after a change of Wi-Fi, a debugger's socket leads to a blank session", async ({ phone, project }) => {
  using cdp = await attachDebugger(project.port);
  await cdp.send('Runtime.enable');
  await cdp.send('Log.enable');
  await phone.shell('svc wifi disable');
  await phone.shell('svc wifi enable');
  // What is sent down the old socket is lost, so each try is sent without waiting for the last.
  const isBlank = () => {
    void cdp.evaluate('console.log("unheard"), __DEBUGGER_SESSION_OBSERVER__.hasActiveSession');
    return cdp.messages.some(({ result }) => result?.result?.value === false);
  };
  await expect.poll(isBlank).toBe(true);
  expect(cdp.events('Runtime.consoleAPICalled').map(({ args }) => args[0].value)).not.toContain('unheard');
});

test('React Native 0.81 has one debugger slot, and none of the faults of Hermes V1', async ({ boot, project }) => {
  await using phone = await boot('--debugger-version', '0.81.5', '--new-host-on-reload', 'removed');
  using first = await attachDebugger(project.port);
  using cdp = await attachDebugger(project.port);
  expect(await first.closed).toContain('NEW_DEBUGGER_OPENED');
  expect(await cdp.valueOf('HermesInternal.getRuntimeProperties()["OSS Release Version"]')).toBe('for RN 0.81.5');
  const idleKb = await nativeKb(phone);
  expect(await interruptPromises(cdp, 'Runtime.getHeapUsage')).toBe(10);
  expect(await nativeKb(phone)).toBe(idleKb);

  // As Expo Go on iOS: the page goes, and its debugger hears nothing of that.
  await cdp.send('Runtime.enable');
  await cdp.send('Page.reload');
  await expect
    .poll(async () => (await listPages(project.port)).map(({ id }) => id))
    .toEqual([cdp.page.id.replace(/1$/, '2')]);
  expect(cdp.events('Runtime.executionContextDestroyed')).toEqual([]);
  expect(cdp.socket.readyState).toBe(cdp.socket.OPEN);
});

test('a reload in a new host can leave the old page listed, with no runtime', async ({ boot, project }) => {
  await using phone = await boot('--new-host-on-reload', 'listed');
  using old = await attachDebugger(project.port);
  await old.send('Runtime.enable');
  await old.send('Page.reload');
  using cdp = await attachDebugger(project.port, 2);
  await phone.shows('Lab');
  expect(await cdp.valueOf('typeof __r')).toBe('function');
  expect((await old.send('Runtime.evaluate', { expression: '1' })).error).toEqual({
    code: -32601,
    message: 'Runtime.evaluate',
  });
  expect(old.events('Runtime.executionContextDestroyed')).toHaveLength(1);
  expect(old.events('Runtime.executionContextCreated')).toHaveLength(1);
});
