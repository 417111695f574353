import { homedir } from 'node:os';
import path from 'node:path';

/** Where an Android emulator on Linux announces its gRPC port. The Android driver reads it on every system. */
export const discoveryFolder = (): string =>
  path.join(process.env.XDG_RUNTIME_DIR ?? path.join(homedir(), '.android'), 'avd', 'running');
