import { readSync } from 'node:fs';
import type { Socket } from 'node:net';
import type { IPty } from 'node-pty';
import type { TerminalSize } from '../../shared/dashboard/terminals.ts';
import { ignoring } from '../base/faults.ts';
import type { Launch } from './launch.ts';

interface UnixPty extends IPty {
  fd: number;
  _socket: Socket;
  _writeStream: { dispose(): void };
}

const READ_BYTES = 65_536;
/** Far more than the kernel holds, so only a child that outlives the program and keeps writing reaches it. */
const MAX_FINAL_READS = 256;

/**
 * On Node 20 the stream ends while the kernel still holds output, and node-pty drops a paused
 * stream 200 ms after the exit. Either way, the rest is read just before the descriptor closes.
 */
function drainBeforeClose(pty: UnixPty, onOutput: (bytes: Buffer) => void): void {
  const socket = pty._socket;
  const destroy = socket.destroy.bind(socket);
  socket.destroy = (error) => {
    if (socket.destroyed) return socket;
    pty._writeStream.dispose();
    // Reading emits what the stream has buffered as `data`.
    while (socket.readableLength) socket.read();
    const buffer = Buffer.allocUnsafe(READ_BYTES);
    try {
      for (let reads = 0, size; reads < MAX_FINAL_READS && (size = readSync(pty.fd, buffer)); reads++)
        onOutput(Buffer.from(buffer.subarray(0, size)));
    } catch (failure) {
      // Nothing is left to read.
      ignoring('EIO', 'EAGAIN', 'EBADF')(failure);
    }
    return destroy(error);
  };
}

/** Starts a program in a pseudo-terminal. All of its output reaches `onOutput` before its exit is reported. */
export function spawnPty(
  { spawn }: typeof import('node-pty'),
  { file, args, cwd, env }: Launch,
  size: TerminalSize,
  onOutput: (bytes: Buffer) => void,
): IPty {
  const pty = spawn(file, args, { cwd, env, ...size });
  const isUnix = process.platform !== 'win32';
  if (isUnix) {
    // node-pty's own way to get bytes also turns off the terminal's UTF-8 line editing.
    (pty as UnixPty)._socket.setEncoding('latin1');
    drainBeforeClose(pty as UnixPty, onOutput);
  }
  pty.onData((data) => onOutput(Buffer.from(data, isUnix ? 'latin1' : 'utf8')));
  return pty;
}
