import { privateEncrypt } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { expect } from 'vitest';
import WebSocket from 'ws';
import { startPhone } from '../../main/cli/demo/sample.ts';
import { readAdbKeys } from '../../main/devices/android/adb-keys.ts';
import { isolatedEnv } from '../support/engine.ts';
import { scratchFolder } from '../support/scratch.ts';

export const PACKAGE = 'dev.appglass.lab';

/** One packet of adb's wire protocol. */
export function packet(command, arg0, arg1, data: Uint8Array = Buffer.alloc(0)) {
  const name = Buffer.from(command, 'latin1');
  return Buffer.concat([
    name,
    Buffer.from(Uint32Array.of(arg0, arg1, data.length, 0, ~name.readUInt32LE()).buffer),
    data,
  ]);
}

/** Takes the whole packets from the front of some bytes, and gives them with the rest. */
export function unpack(bytes) {
  const packets = [];
  while (bytes.length >= 24 && bytes.length >= 24 + bytes.readUInt32LE(12)) {
    const end = 24 + bytes.readUInt32LE(12);
    packets.push({
      command: bytes.toString('latin1', 0, 4),
      arg0: bytes.readUInt32LE(4),
      arg1: bytes.readUInt32LE(8),
      data: bytes.subarray(24, end),
    });
    bytes = bytes.subarray(end);
  }
  return { packets, rest: bytes };
}

export const HELLO = packet('CNXN', 0x01000001, 1 << 20);

export const signed = (token, key = readAdbKeys(process.env)[0]) =>
  packet(
    'AUTH',
    2,
    0,
    privateEncrypt(key, Buffer.concat([Buffer.from('3021300906052b0e03021a05000414', 'hex'), token])),
  );

/** Sends bytes that one packet answers, and gives that. */
export async function exchange(socket, bytes) {
  socket.write(bytes);
  let received = Buffer.alloc(0);
  for await (const chunk of socket.iterator({ destroyOnReturn: false })) {
    const [answer] = unpack((received = Buffer.concat([received, chunk]))).packets;
    if (answer) return answer;
  }
  throw new Error('The phone hung up');
}

export const connect = (address) =>
  net.connect({ port: Number(address.split(':')[1]), host: '127.0.0.1', noDelay: true });

/** A connection that has signed in with this user's key. */
export async function signIn(address) {
  const socket = connect(address);
  const { command } = await exchange(socket, signed((await exchange(socket, HELLO)).data));
  if (command !== 'CNXN') throw new Error("The phone refused this user's key");
  return socket;
}

/** All that one service sends, read with none of Appglass's own adb code. */
async function readService(address, service) {
  const socket = await signIn(address);
  socket.write(packet('OPEN', 1, 0, Buffer.from(service)));
  const chunks = [];
  let pending = Buffer.alloc(0);
  for await (const chunk of socket) {
    const { packets, rest } = unpack(Buffer.concat([pending, chunk]));
    pending = rest;
    for (const { command, arg0, data } of packets) {
      if (command === 'CLSE') return Buffer.concat(chunks);
      if (command !== 'WRTE') continue;
      chunks.push(data);
      socket.write(packet('OKAY', 1, arg0));
    }
  }
  throw new Error(`The phone hung up during ${service}`);
}

function parseNodes(xml) {
  return [...xml.matchAll(/<node ([^>]*)>/g)].map(([, attributes]) => {
    const node = Object.fromEntries(
      [...attributes.matchAll(/([\w-]+)="([^"]*)"/g)].map(([, name, value]) => [name, value]),
    );
    const [left, top, right, bottom] = node.bounds.match(/-?\d+/g).map(Number);
    return { ...node, left, top, right, bottom, x: (left + right) >> 1, y: (top + bottom) >> 1 };
  });
}

/** A phone's screen and shell, as adb shows them. */
export function drive(address) {
  const shell = async (line) => (await readService(address, `exec:${line}`)).toString();
  const nodes = async () => parseNodes(await shell('uiautomator dump /dev/tty'));
  const text = async () => (await nodes()).flatMap((node) => node.text || node['content-desc'] || []).join('\n');
  const shows = (wanted) => expect.poll(text).toMatch(wanted);
  async function find(label) {
    let found;
    const search = async () => {
      found = (await nodes()).findLast((node) =>
        [node.text, node['content-desc'], node['resource-id']].includes(label),
      );
      return found ? label : text();
    };
    await expect.poll(search).toBe(label);
    return found;
  }
  return {
    shell,
    nodes,
    text,
    shows,
    find,
    service: (name) => readService(address, name),
    async tap(label) {
      const { x, y } = await find(label);
      await shell(`input tap ${x} ${y}`);
    },
    async swipe(label, dx, dy, ms = 200) {
      const { x, y } = await find(label);
      await shell(`input swipe ${x} ${y} ${x + dx} ${y + dy} ${ms}`);
    },
    /** The screen's size, and a reader of its colours as `#rrggbb`. */
    async picture() {
      const raw = await readService(address, 'exec:screencap');
      const [width, height] = [raw.readUInt32LE(0), raw.readUInt32LE(4)];
      const at = ({ x, y }) => `#${raw.toString('hex', 16 + 4 * (y * width + x), 19 + 4 * (y * width + x))}`;
      function coloursIn({ left, top, right, bottom }) {
        const colours = new Set();
        for (let y = top; y < bottom; y++) for (let x = left; x < right; x++) colours.add(at({ x, y }));
        return colours;
      }
      return { width, height, at, coloursIn };
    },
    /** With PHONE_SHOTS set to a folder, saves the screen there for a person to look at. */
    async keepShot(name) {
      if (!process.env.PHONE_SHOTS) return;
      mkdirSync(process.env.PHONE_SHOTS, { recursive: true });
      writeFileSync(path.join(process.env.PHONE_SHOTS, `${name}.png`), await readService(address, 'exec:screencap -p'));
    },
  };
}

/** `appglass phone` on a dev server, with a home of its own and no engine. */
export async function bootPhone(metroPort, args = []) {
  const home = scratchFolder();
  const env = isolatedEnv(home.path, { XDG_RUNTIME_DIR: home.path });
  const child = await startPhone(
    metroPort,
    ['--package', PACKAGE, '--data-dir', path.join(home.path, 'data'), ...args],
    env,
  );
  const { address } = child;
  return {
    ...drive(address),
    child,
    address,
    home: home.path,
    async [Symbol.asyncDispose]() {
      await child[Symbol.asyncDispose]();
      home[Symbol.dispose]();
    },
  };
}

export const listPages = async (metroPort) => (await fetch(`http://127.0.0.1:${metroPort}/json/list`)).json();

/** A debugger, attached through the dev server's inspector proxy to the last of `pageCount` pages. */
export async function attachDebugger(metroPort, pageCount = 1) {
  const origin = `http://127.0.0.1:${metroPort}`;
  await expect.poll(() => listPages(metroPort)).toHaveLength(pageCount);
  const page = (await listPages(metroPort)).at(-1);
  const socket = new WebSocket(page.webSocketDebuggerUrl, { origin });
  const closed = new Promise((resolve) => socket.on('close', (_code, reason) => resolve(String(reason))));
  await once(socket, 'open');
  socket.setMaxListeners(0);
  const messages = [];
  socket.on('message', (data: Buffer) =>
    socket.emit('parsed', messages[messages.push(JSON.parse(data.toString())) - 1]),
  );
  let lastId = 0;
  const next = (matches) =>
    new Promise((resolve) =>
      socket.on('parsed', function listen(message) {
        if (!matches(message)) return;
        socket.off('parsed', listen);
        resolve(message);
      }),
    );
  function send(method, params = {}) {
    const id = ++lastId;
    socket.send(JSON.stringify({ id, method, params }));
    return next((message) => message.id === id);
  }
  const evaluate = async (expression, extra = {}) => (await send('Runtime.evaluate', { expression, ...extra })).result;
  return {
    page,
    socket,
    messages,
    /** Resolves with the reason that Metro gave. */
    closed,
    send,
    next,
    nextEvent: async (name) => (await next(({ method }) => method === name)).params,
    valueOf: async (expression) => (await evaluate(expression, { returnByValue: true })).result.value,
    events: (method) => messages.filter((message) => message.method === method).map(({ params }) => params),
    evaluate,
    [Symbol.dispose]: () => socket.terminate(),
  };
}
