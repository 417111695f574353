import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import http2, { type ServerHttp2Stream } from 'node:http2';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import type { Point } from '../../../shared/geometry.ts';
import { DISCOVERY_MARK } from '../../../shared/phone.ts';
import type { System } from './system.ts';

const SEND_TOUCH = '/android.emulation.control.EmulatorController/sendTouch';
const FRAME_HEADER_BYTES = 5;
const STATUS = { ok: 0, invalidArgument: 3, unimplemented: 12, unauthenticated: 16 };
const TOUCH_FIELDS = ['', 'x', 'y', 'identifier', 'pressure'] as const;

type Touch = Record<(typeof TOUCH_FIELDS)[number], number>;

/** TouchEvent { repeated Touch touches = 1 }, of which each is four integers. */
async function parseTouches(message: Uint8Array): Promise<Touch[]> {
  const { BinaryReader } = await import('@bufbuild/protobuf/wire');
  const touches: Touch[] = [];
  for (const event = new BinaryReader(message); event.pos < event.len;) {
    const [field, type] = event.tag();
    if (field !== 1) {
      event.skip(type);
      continue;
    }
    const touch: Touch = { '': 0, x: 0, y: 0, identifier: 0, pressure: 0 };
    for (const fields = new BinaryReader(event.bytes()); fields.pos < fields.len;)
      touch[TOUCH_FIELDS[fields.tag()[0]] ?? ''] = fields.int32();
    touches.push(touch);
  }
  return touches;
}

/** The touch panel does not turn with the picture. */
function toScreen({ handset: { config, scale } }: System, { x, y }: Point): Point {
  const { width, height } = config.panelPx;
  const turned = [
    { x: y, y: width - x },
    { x: width - x, y: height - y },
    { x: height - y, y: x },
  ][config.rotation - 1] ?? { x, y };
  return { x: turned.x / scale, y: turned.y / scale };
}

/** Multi-touch as the Android emulator offers it: gRPC `sendTouch`, announced by a file in `discoveryFolder`. */
export async function serveEmulatorGrpc(system: System, adbPort: number, discoveryFolder: string): Promise<void> {
  const token = randomBytes(32).toString('base64');
  const fingers = new Set<number>();

  async function sendTouch(stream: ServerHttp2Stream): Promise<number> {
    for (const touch of await parseTouches((await buffer(stream)).subarray(FRAME_HEADER_BYTES))) {
      const wasDown = fingers.has(touch.identifier);
      fingers[touch.pressure ? 'add' : 'delete'](touch.identifier);
      if (wasDown || touch.pressure)
        await system.display.touch(
          touch.pressure ? (wasDown ? 'move' : 'down') : 'up',
          touch.identifier,
          toScreen(system, touch),
        );
    }
    return STATUS.ok;
  }

  function reply(stream: ServerHttp2Stream, status: number): void {
    if (stream.destroyed) return;
    stream.respond({ ':status': 200, 'content-type': 'application/grpc' }, { waitForTrailers: true });
    stream.once('wantTrailers', () => stream.sendTrailers({ 'grpc-status': status }));
    stream.resume().end(status === STATUS.ok ? Buffer.alloc(FRAME_HEADER_BYTES) : undefined);
  }

  const server = http2.createServer().on('stream', (stream, headers) => {
    // A client that has gone needs no answer.
    stream.on('error', () => {});
    if (headers.authorization !== `Bearer ${token}`) return reply(stream, STATUS.unauthenticated);
    if (headers[':path'] !== SEND_TOUCH) return reply(stream, STATUS.unimplemented);
    void sendTouch(stream)
      .catch(() => STATUS.invalidArgument)
      .then((status) => reply(stream, status));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  const file = path.join(discoveryFolder, `pid_${process.pid}.ini`);
  mkdirSync(discoveryFolder, { recursive: true });
  const settings = {
    'port.adb': adbPort,
    'grpc.port': (server.address() as AddressInfo).port,
    'grpc.token': token,
    [DISCOVERY_MARK]: true,
  };
  writeFileSync(
    file,
    Object.entries(settings)
      .map(([key, value]) => `${key}=${value}\n`)
      .join(''),
    { mode: 0o600 },
  );
  process.once('exit', () => rmSync(file, { force: true }));
}
