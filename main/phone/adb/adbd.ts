import type { KeyObject } from 'node:crypto';
import net from 'node:net';
import { BUILD } from '../handset.ts';
import { AUTH, isSignedBy, newToken } from './auth.ts';

/** From this version on, checksums are not checked. */
const VERSION = 0x01000001;
const MAX_PAYLOAD = 1024 * 1024;
const HEADER_BYTES = 24;
const BANNER = `device::ro.product.name=virtual;ro.product.model=${BUILD.model};ro.product.device=virtual;features=shell_v2`;

export const u32 = (...values: number[]): Buffer => Buffer.from(Uint32Array.from(values).buffer);

/** Finds the handler of a service such as `shell:ls`; none refuses the stream. */
export type ServiceLookup = (service: string) => ((stream: AdbStream) => void) | undefined;

/** One stream to the host. Only one WRTE may be in flight: the next waits for the host's OKAY. */
export class AdbStream {
  onData?: (data: Buffer) => void;
  readonly #closed = new AbortController();
  readonly signal = this.#closed.signal;
  readonly #queue: (Buffer | 'end')[] = [];
  #inFlight = false;

  constructor(
    private readonly send: (command: string, data?: Buffer) => void,
    private readonly maxPayload: number,
  ) {}

  write(data: Buffer): void {
    for (let at = 0; at < data.length; at += this.maxPayload) this.#queue.push(data.subarray(at, at + this.maxPayload));
    this.#pump();
  }

  end(): void {
    this.#queue.push('end');
    this.#pump();
  }

  acknowledged(): void {
    this.#inFlight = false;
    this.#pump();
  }

  close(): void {
    if (this.signal.aborted) return;
    this.#closed.abort();
    this.send('CLSE');
  }

  #pump(): void {
    const chunk = this.#inFlight || this.signal.aborted ? undefined : this.#queue.shift();
    if (!chunk) return;
    this.#inFlight = true;
    if (chunk === 'end') this.close();
    else this.send('WRTE', chunk);
  }
}

/** Who may connect. */
export interface Access {
  /** Asked at each try, because adb may make its key after the phone has started. */
  keys(): KeyObject[];
  onRefused(): void;
}

/** The device end of adb's TCP protocol: the handshake, authentication and streams. */
export const createAdbd = (lookup: ServiceLookup, access: Access): net.Server =>
  net.createServer({ noDelay: true }, (socket) => serve(socket, lookup, access));

function serve(socket: net.Socket, lookup: ServiceLookup, access: Access): void {
  const streams = new Map<number, AdbStream>();
  let buffer = Buffer.alloc(0);
  let maxPayload = MAX_PAYLOAD;
  let nextId = 1;
  /** What the host has been asked to sign. Each token is good for one try. */
  let token: Buffer | undefined;
  let isAuthorized = false;

  function send(command: string, arg0: number, arg1: number, data: Buffer = Buffer.alloc(0)) {
    const name = Buffer.from(command);
    socket.cork();
    socket.write(Buffer.concat([name, u32(arg0, arg1, data.length, 0, ~name.readUInt32LE())]));
    socket.write(data);
    socket.uncork();
  }

  function open(remote: number, service: string) {
    const handler = lookup(service);
    if (!handler) return send('CLSE', 0, remote);
    const local = nextId++;
    const stream = new AdbStream((command, data) => send(command, local, remote, data), maxPayload);
    streams.set(local, stream);
    stream.signal.addEventListener('abort', () => streams.delete(local));
    send('OKAY', local, remote);
    handler(stream);
  }

  const challenge = () => send('AUTH', AUTH.token, 0, (token = newToken()));
  const greet = () => send('CNXN', VERSION, maxPayload, Buffer.from(BANNER));

  /** A host that has run out of keys sends a public one. A device would ask its owner; here it stays unauthorized. */
  function authenticate(kind: number, data: Buffer) {
    const asked = token;
    if (!asked || isAuthorized) return;
    if (kind === AUTH.publicKey) return access.onRefused();
    if (kind !== AUTH.signature) return;
    isAuthorized = access.keys().some((key) => isSignedBy(key, asked, data));
    (isAuthorized ? greet : challenge)();
  }

  function onPacket(command: string, arg0: number, arg1: number, data: Buffer) {
    const stream = streams.get(arg1);
    if (command === 'CNXN') {
      maxPayload = Math.min(MAX_PAYLOAD, arg1 || MAX_PAYLOAD);
      (isAuthorized ? greet : challenge)();
    }
    if (command === 'AUTH') authenticate(arg0, data);
    if (command === 'OPEN' && isAuthorized) open(arg0, data.toString().replace(/\0$/, ''));
    if (command === 'OKAY') stream?.acknowledged();
    if (command === 'CLSE') stream?.close();
    if (command === 'WRTE' && stream) {
      send('OKAY', arg1, arg0);
      stream.onData?.(data);
    }
  }

  socket.on('data', (chunk) => {
    buffer = Buffer.concat([buffer, chunk]);
    while (buffer.length >= HEADER_BYTES) {
      const length = buffer.readUInt32LE(12);
      if (buffer.readInt32LE(0) !== ~buffer.readInt32LE(20) || length > MAX_PAYLOAD) return void socket.destroy();
      const end = HEADER_BYTES + length;
      if (buffer.length < end) return;
      onPacket(
        buffer.toString('latin1', 0, 4),
        buffer.readUInt32LE(4),
        buffer.readUInt32LE(8),
        buffer.subarray(HEADER_BYTES, end),
      );
      buffer = buffer.subarray(end);
    }
  });
  // `close` follows every error.
  socket.on('error', () => {});
  socket.on('close', () => streams.forEach((stream) => stream.close()));
}
