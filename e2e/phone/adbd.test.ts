import { once } from 'node:events';
import net from 'node:net';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { existsSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test as base } from 'vitest';
import { freePort } from '../../main/base/ports.ts';
import { perFile } from '../support/test.ts';
import { bootPhone, packet, unpack } from './phone.ts';

const SEEDED = { seed: 9, numRuns: 150 };
const HELLO = packet('CNXN', 0x01000001, 1 << 20);

// A phone with no dev server still has all of its adbd.
const test = base.extend({ phone: perFile(async () => bootPhone(await freePort())) });

async function connect(phone) {
  const socket = net.connect({ port: Number(phone.address.split(':')[1]), host: '127.0.0.1', noDelay: true });
  await once(socket, 'connect');
  return socket;
}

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
        const socket = await connect(phone);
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
        const answer = await buffer((await connect(phone)).end(sent)).catch(() => Buffer.alloc(0));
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
  const socket = await connect(phone);
  socket.write(header);
  expect(await buffer(socket)).toHaveLength(0);
});

test("paths stay within the phone's own folder", async ({ phone }) => {
  await phone.shell('mkdir ../../beside');
  expect(['beside', 'data/beside'].map((name) => existsSync(path.join(phone.home, name)))).toEqual([false, true]);
});
