import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import http2 from 'node:http2';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import { BinaryReader } from '@bufbuild/protobuf/wire';

const TOKEN = 'c3RhbmQtaW4==';
const TOUCH_FIELDS = [undefined, 'x', 'y', 'identifier', 'pressure'];

function decodeTouches(message) {
  const touches = [];
  for (const event = new BinaryReader(message); event.pos < event.len;) {
    event.tag();
    const touch = {};
    for (const reader = new BinaryReader(event.bytes()); reader.pos < reader.len;)
      touch[TOUCH_FIELDS[reader.tag()[0]]] = reader.int32();
    touches.push(touch);
  }
  return touches;
}

/** The emulator's sendTouch, announced in `runtimeFolder` as an emulator does. `refuses(count)` fails that call. */
export async function startEmulatorGrpc(runtimeFolder, consolePort) {
  const sessions = new Set<http2.Http2Session>();
  const server = http2.createServer().on('session', (session) => sessions.add(session));
  const grpc = {
    events: [],
    refuses: (_count) => false,
    async [Symbol.asyncDispose]() {
      for (const session of sessions) session.destroy();
      await once(server.close(), 'close');
    },
  };
  server.on('stream', async (stream, headers) => {
    const body = await buffer(stream.on('error', () => {}).iterator({ destroyOnReturn: false }));
    const isValid =
      headers[':path'] === '/android.emulation.control.EmulatorController/sendTouch' &&
      headers['content-type'] === 'application/grpc' &&
      headers.authorization === `Bearer ${TOKEN}` &&
      body.readUInt32BE(1) === body.length - 5;
    if (isValid) grpc.events.push(decodeTouches(body.subarray(5)));
    if (stream.destroyed) return;
    if (!isValid || grpc.refuses(grpc.events.length))
      return stream.respond(
        { ':status': 200, 'grpc-status': '14', 'grpc-message': 'unavailable' },
        { endStream: true },
      );
    stream.respond({ ':status': 200, 'content-type': 'application/grpc' }, { waitForTrailers: true });
    stream.on('wantTrailers', () => stream.sendTrailers({ 'grpc-status': '0' })).end(Buffer.alloc(5));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const folder = path.join(runtimeFolder, 'avd', 'running');
  mkdirSync(folder, { recursive: true });
  writeFileSync(
    path.join(folder, `pid_${process.pid}.ini`),
    `port.serial=${consolePort}\r\ngrpc.port=${(server.address() as { port: number }).port}\r\ngrpc.token=${TOKEN}\r\n`,
  );
  return grpc;
}
