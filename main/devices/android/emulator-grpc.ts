import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import type { ClientHttp2Session, IncomingHttpHeaders } from 'node:http2';
import { homedir, tmpdir } from 'node:os';
import path from 'node:path';
import type { Point } from '../../../shared/geometry.ts';
import { Call } from '../../base/call.ts';
import { messageOf, ToolError } from '../../base/errors.ts';
import { ignoring } from '../../base/faults.ts';
import { LOOPBACK } from '../../base/ports.ts';
import { homeOf } from '../../base/config.ts';
import { isAlive } from '../../base/running-engine.ts';
import type { Stroke } from '../device.ts';
import { playStrokes } from '../strokes.ts';
import { turned, type AndroidDisplay } from './dumpsys.ts';

interface GrpcEndpoint {
  port: number;
  token?: string;
}

const PRESSED = 1024;
const LIFT_TIMEOUT_MS = 3000;

function discoveryFiles(env: NodeJS.ProcessEnv): string[] {
  const home = env.HOME ?? homedir();
  const roots = [
    env.XDG_RUNTIME_DIR,
    // The demo writes nothing outside Appglass's own folder.
    homeOf(env),
    path.join(home, 'Library/Caches/TemporaryItems'),
    env.LOCALAPPDATA && path.join(env.LOCALAPPDATA, 'Temp'),
    path.join(home, '.android'),
    path.join(tmpdir(), `android-${env.USER}`),
  ];
  return roots.flatMap((root) => {
    try {
      const folder = path.join(root ?? '', 'avd', 'running');
      const names = root ? readdirSync(folder) : [];
      return names
        .filter((name) => isAlive(Number(/^pid_(\d+)\.ini$/.exec(name)?.[1])))
        .map((name) => readFileSync(path.join(folder, name), 'utf8'));
    } catch (error) {
      // Most of these folders belong to other systems.
      ignoring('ENOENT', 'ENOTDIR', 'EACCES', 'EPERM')(error);
      return [];
    }
  });
}

/** A running emulator leaves a file that gives its gRPC port, which is not always the default. */
export function findGrpcEndpoint(serial: string, env: NodeJS.ProcessEnv): GrpcEndpoint | undefined {
  const [, consolePort, adbPort] = /^(?:emulator-(\d+)|(?:127\.0\.0\.1|localhost):(\d+))$/.exec(serial) ?? [];
  for (const file of (consolePort ?? adbPort) ? discoveryFiles(env) : []) {
    const fields = new Map([...file.matchAll(/^([\w.]+)=(.*)$/gm)].map(([, key, value]) => [key, value]));
    const isThis = consolePort ? fields.get('port.serial') === consolePort : fields.get('port.adb') === adbPort;
    if (isThis && fields.get('grpc.port'))
      return { port: Number(fields.get('grpc.port')), token: fields.get('grpc.token') };
  }
  return undefined;
}

/** The touch panel does not turn with the picture. */
function onPanel(point: Point, { sizePx, panelPx, pixelsPerPoint, rotation }: AndroidDisplay): Point {
  const { width, height } = turned(sizePx, rotation);
  const [x, y] = [point.x * pixelsPerPoint, point.y * pixelsPerPoint];
  const upright = [
    { x, y },
    { x: width - y, y: x },
    { x: width - x, y: height - y },
    { x: y, y: height - x },
  ][rotation] ?? { x, y };
  return { x: Math.round((upright.x * panelPx.width) / width), y: Math.round((upright.y * panelPx.height) / height) };
}

async function encodeTouches(fingers: Point[], pressure: number): Promise<Buffer> {
  const { BinaryWriter, WireType } = await import('@bufbuild/protobuf/wire');
  const writer = new BinaryWriter();
  for (const [identifier, { x, y }] of fingers.entries()) {
    writer.tag(1, WireType.LengthDelimited).fork();
    [x, y, identifier, pressure].forEach((value, at) => writer.tag(at + 1, WireType.Varint).int32(value));
    writer.join();
  }
  const message = writer.finish();
  const prefix = Buffer.alloc(5);
  prefix.writeUInt32BE(message.length, 1);
  return Buffer.concat([prefix, message]);
}

/** Sends touches to an emulator. A connection that broke is opened again, so that fingers can still be lifted. */
class TouchChannel implements Disposable {
  #session?: ClientHttp2Session;

  constructor(private readonly endpoint: GrpcEndpoint) {}

  async send(fingers: Point[], pressure: number, call: Call): Promise<void> {
    const { port, token } = this.endpoint;
    const [{ connect }, body] = await Promise.all([import('node:http2'), encodeTouches(fingers, pressure)]);
    // A session's error reaches its streams too.
    if (!this.#session || this.#session.destroyed || this.#session.closed)
      this.#session = connect(`http://${LOOPBACK}:${port}`).on('error', () => {});
    const stream = this.#session.request({
      ':method': 'POST',
      ':path': '/android.emulation.control.EmulatorController/sendTouch',
      'content-type': 'application/grpc',
      te: 'trailers',
      ...(token && { authorization: `Bearer ${token}` }),
    });
    const answer: IncomingHttpHeaders = {};
    const note = (headers: IncomingHttpHeaders) => Object.assign(answer, headers);
    stream.on('response', note).on('trailers', note).resume().end(body);
    await call.race(once(stream, 'close'));
    if (answer['grpc-status'] !== '0')
      throw new Error(String(answer['grpc-message'] ?? `status ${String(answer['grpc-status'] ?? 'missing')}`));
  }

  [Symbol.dispose](): void {
    this.#session?.destroy();
  }
}

export async function touchEmulator(
  endpoint: GrpcEndpoint,
  display: AndroidDisplay,
  strokes: Stroke[],
  durationMs: number,
  call: Call,
): Promise<void> {
  using channel = new TouchChannel(endpoint);
  const send = (fingers: Point[], pressure: number, during: Call) =>
    channel.send(
      fingers.map((finger) => onPanel(finger, display)),
      pressure,
      during,
    );
  try {
    await playStrokes(strokes, durationMs, call, {
      move: (fingers) => send(fingers, PRESSED, call),
      async lift(fingers) {
        using lifting = new Call(LIFT_TIMEOUT_MS);
        await send(fingers, 0, lifting);
      },
    });
  } catch (cause) {
    if (cause instanceof ToolError) throw cause;
    throw new ToolError('device_error', `The emulator's gRPC port refused the touch: ${messageOf(cause)}.`, {
      hint: 'Restart the emulator, with `-grpc-use-token` if it was started by hand.',
      cause,
    });
  }
}
