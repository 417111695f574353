import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { DISCOVERY_MARK } from '../../../shared/phone.ts';
import { ignoring } from '../../base/faults.ts';
import { isAlive } from '../../base/running-engine.ts';

/** Where an Android emulator on Linux announces its gRPC port. The Android driver reads it on every system. */
export const discoveryFolder = (): string =>
  path.join(process.env.XDG_RUNTIME_DIR ?? path.join(homedir(), '.android'), 'avd', 'running');

/** A phone that was killed could not take its announcement down. An emulator's files are left alone. */
export function removeStaleAnnouncements(folder: string): void {
  for (const name of existsSync(folder) ? readdirSync(folder) : []) {
    const [file, pid] = [path.join(folder, name), Number(/^pid_(\d+)\.ini$/.exec(name)?.[1])];
    try {
      if (pid && !isAlive(pid) && readFileSync(file, 'utf8').includes(DISCOVERY_MARK)) rmSync(file);
    } catch (error) {
      // Another phone that is starting may have removed it.
      ignoring('ENOENT')(error);
    }
  }
}
