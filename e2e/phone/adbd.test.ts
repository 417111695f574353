import { generateKeyPairSync } from 'node:crypto';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { chmodSync, cpSync, existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test as base } from 'vitest';
import { packagePath } from '../../main/base/package.ts';
import { freePort } from '../../main/base/ports.ts';
import { startPhone } from '../../main/cli/demo/sample.ts';
import { Cookies } from '../../main/phone/net/cookies.ts';
import { Storage } from '../../main/phone/storage.ts';
import { ADB, startAdb } from '../support/adb.ts';
import { runProgram } from '../support/cli.ts';
import { isolatedEnv } from '../support/engine.ts';
import { scratchFolder } from '../support/scratch.ts';
import { perFile } from '../support/test.ts';
import { bootPhone, connect, exchange, HELLO, PACKAGE, packet, signed, signIn, unpack } from './phone.ts';

const SEEDED = { seed: 9, numRuns: 150 };

// A phone with no dev server still has all of its adbd.
const test = base.extend({ phone: perFile(async () => bootPhone(await freePort())) });

const word = fc.oneof(fc.nat(3), fc.nat(0xffffffff));
const bytes = fc.uint8Array({ maxLength: 48 });
const service = fc
  .tuple(
    fc.constantFrom(
      'sync:',
      'shell:',
      'shell,v2,raw:',
      'exec:cat ',
      'exec:input ',
      'exec:wm size ',
      'exec:am start ',
      'exec:grep ',
      'reverse:',
      'tcp:',
    ),
    fc.string(),
  )
  .map((parts) => Buffer.from(parts.join('')));
const syncRequest = fc
  .tuple(fc.constantFrom('STAT', 'RECV', 'SEND', 'DATA', 'DONE', 'QUIT', 'LIST'), fc.option(word, { freq: 2 }), bytes)
  .map(([name, length, data]) =>
    Buffer.concat([Buffer.from(name), Buffer.from(Uint32Array.of(length ?? data.length).buffer), data]),
  );
const frame = fc.oneof(
  fc
    .tuple(
      fc.constantFrom('CNXN', 'OPEN', 'OKAY', 'WRTE', 'CLSE', 'AUTH', 'XXXX'),
      word,
      word,
      fc.oneof(bytes, service),
    )
    .map((fields) => packet(...fields)),
  service.map((name) => packet('OPEN', 1, 0, name)),
  syncRequest.map((request) => packet('WRTE', 1, 1, request)),
);

test('a conversation gives the same answer however its bytes are split', async ({ phone }) => {
  await fc.assert(
    fc.asyncProperty(
      fc.stringMatching(/^[a-z]{1,40}$/),
      fc.array(fc.integer({ min: 1, max: 30 })),
      async (text, cuts) => {
        const socket = await signIn(phone.address);
        let unsent = Buffer.concat([HELLO, packet('OPEN', 7, 0, Buffer.from(`exec:echo ${text}\0`))]);
        for (const cut of [...cuts, Infinity]) {
          socket.write(unsent.subarray(0, cut));
          unsent = unsent.subarray(cut);
          await nextTurn();
        }
        let received = Buffer.alloc(0);
        for await (const chunk of socket)
          if (unpack((received = Buffer.concat([received, chunk]))).packets.length >= 3) break;
        const { packets } = unpack(received);
        expect(packets.map(({ command }) => command)).toEqual(['CNXN', 'OKAY', 'WRTE']);
        expect([packets[2].arg1, packets[2].data.toString()]).toEqual([7, `${text}\n`]);
      },
    ),
    SEEDED,
  );
});

test('no run of frames, whole or damaged, stops the phone or draws a malformed answer', async ({ phone }) => {
  await fc.assert(
    fc.asyncProperty(
      fc.boolean(),
      fc.array(frame, { maxLength: 12 }),
      fc.array(fc.tuple(fc.nat(), fc.nat(255)), { maxLength: 2 }),
      async (opensSync, frames, damage) => {
        const sent = Buffer.concat([
          HELLO,
          ...(opensSync ? [packet('OPEN', 1, 0, Buffer.from('sync:'))] : []),
          ...frames,
        ]);
        for (const [at, value] of damage) sent[at % sent.length] = value;
        // The phone may reset a connection that it has given up on.
        const answer = await buffer((await signIn(phone.address)).end(sent)).catch(() => Buffer.alloc(0));
        for (const { command } of unpack(answer).packets) expect(['CNXN', 'OKAY', 'WRTE', 'CLSE']).toContain(command);
        expect(await phone.shell('echo alive')).toBe('alive\n');
      },
    ),
    { ...SEEDED, numRuns: 400 },
  );
});

test('a frame that claims more than 1 MB ends its connection at once', async ({ phone }) => {
  const header = packet('WRTE', 1, 1);
  header.writeUInt32LE(2 ** 20 + 1, 12);
  const socket = await signIn(phone.address);
  socket.write(header);
  expect(await buffer(socket)).toHaveLength(0);
});

test("paths stay within the phone's own folder", async ({ phone }) => {
  await phone.shell('mkdir ../../beside');
  expect(['beside', 'data/beside'].map((name) => existsSync(path.join(phone.home, name)))).toEqual([false, true]);
});

test("only a fresh signature by this user's key opens a stream", async ({ phone }) => {
  const open = packet('OPEN', 1, 0, Buffer.from('exec:mkdir /intruded'));
  const { privateKey: other } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  const socket = connect(phone.address);
  const first = await exchange(socket, Buffer.concat([open, HELLO, open]));
  const second = await exchange(socket, Buffer.concat([signed(first.data, other), open]));
  const third = await exchange(
    socket,
    Buffer.concat([packet('AUTH', 3, 0, Buffer.from('key\0')), open, signed(first.data), open]),
  );
  expect([first, second, third]).toMatchObject(Array(3).fill({ command: 'AUTH', arg0: 1 }));
  expect(await phone.shell('ls /')).not.toContain('intruded');
  expect(await exchange(socket, signed(third.data))).toMatchObject({ command: 'CNXN' });
  socket.destroy();
});

test.skipIf(!ADB || process.platform === 'win32')(
  "the real adb takes the key that a first phone made, and another user's adb is unauthorized",
  async () => {
    using user = scratchFolder();
    const env = isolatedEnv(path.join(user.path, 'home'), { HOME: user.path, XDG_RUNTIME_DIR: user.path });
    await using phone = await startPhone(await freePort(), [], env);
    const key = path.join(user.path, '.android', 'adbkey');
    expect(statSync(key).mode & 0o777).toBe(0o600);
    const { stdout: publicKey } = await runProgram(ADB, ['pubkey', key], { env });
    expect(readFileSync(`${key}.pub`, 'utf8').split(' ')[0]).toBe(publicKey.split(/\s/)[0]);

    await using own = await startAdb(undefined, user.path);
    await own.run('connect', phone.address);
    expect(await own.run('-s', phone.address, 'shell', 'echo', 'in')).toBe('in\n');
    await using other = await startAdb();
    await other.run('connect', phone.address);
    await expect(other.run('-s', phone.address, 'shell', 'echo', 'in')).rejects.toThrow('unauthorized');
    await expect.poll(() => phone.output).toContain('Refused an adb client');
  },
);

test('a data folder of version 1 opens whole and becomes private, and a newer store is not taken for empty', async () => {
  using folder = scratchFolder();
  cpSync(packagePath('e2e', 'fixtures', 'formats', 'phone-data-v1'), folder.path, { recursive: true });
  chmodSync(folder.path, 0o755);
  await using phone = await bootPhone(await freePort(), ['--data-dir', folder.path]);
  if (process.platform !== 'win32') expect(statSync(folder.path).mode & 0o777).toBe(0o700);
  const storage = new Storage(folder.path, PACKAGE);
  expect(await phone.shell(`cat ${storage.appFolder}/files/note.txt`)).toBe('a note');
  expect([...storage.store('async-storage')]).toEqual([['theme', 'dark']]);
  expect(await new Cookies(storage.store('cookies')).headerFor(new URL('http://10.0.2.2/'))).toBe('session=made-up');

  writeFileSync(storage.hostPath(`${storage.appFolder}/shared_prefs/async-storage.json`), '{"version":2,"items":{}}');
  expect(() => storage.store('async-storage')).toThrow('not of version 1');
});
