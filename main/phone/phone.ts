import type { KeyObject } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { escapeControls } from '../../shared/controls.ts';
import { createAdbd } from './adb/adbd.ts';
import { createServices } from './adb/services.ts';
import { linkToMetro } from './debugger/metro-link.ts';
import type { Configuration } from './handset.ts';
import { Storage } from './storage.ts';
import type { AppOptions, Trouble } from './system/app.ts';
import { serveEmulatorGrpc } from './system/emulator-grpc.ts';
import { System } from './system/system.ts';
import { registerSystemFonts } from './ui/fonts.ts';

export interface PhoneOptions extends AppOptions {
  adbPort: number;
  /** The keys that adb lets in. */
  adbKeys: () => KeyObject[];
  hardware: Pick<Configuration, 'panelPx' | 'densityDpi' | 'night' | 'fontScale' | 'edgeToEdge' | 'locale'>;
  /** A private folder that keeps the phone's files; without it they last as long as the process. */
  dataDir?: string;
  /** Where emulators announce their gRPC port. */
  discoveryFolder: string;
  verbose: boolean;
}

function temporaryFolder(): string {
  const folder = mkdtempSync(path.join(tmpdir(), 'appglass-phone-'));
  process.once('exit', () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Turns this process into one virtual phone. Resolves with its adb address once the app has had its first run. */
export async function startPhone(options: PhoneOptions): Promise<{ address: string; trouble?: Trouble }> {
  const onRefused = () =>
    system.app.log('W', 'adbd', "Refused an adb client: its key is not this user's ~/.android/adbkey");
  const adbd = createAdbd((service) => services(service), { keys: options.adbKeys, onRefused }).listen(
    options.adbPort,
    '127.0.0.1',
  );
  await once(adbd, 'listening');
  const { port } = adbd.address() as AddressInfo;
  const address = `127.0.0.1:${port}`;
  const config = {
    ...options.hardware,
    rotation: 0,
    online: true,
    foreground: true,
    reversedPorts: {},
    permissions: [],
    clipboard: '',
  };
  const system = new System(
    options,
    config,
    new Storage(options.dataDir ?? temporaryFolder(), options.packageName),
    address,
  );
  const services = createServices(system);
  system.logcat.on('entry', ({ priority, tag, message }) => {
    if (options.verbose || 'WEF'.includes(priority))
      console.error(escapeControls(`${priority} ${tag}: ${message}`.replaceAll('\n', '\n  ')));
  });

  linkToMetro(system.app);
  const started = system.app.start();
  registerSystemFonts();
  await serveEmulatorGrpc(system, port, options.discoveryFolder).catch((error: Error) =>
    system.app.log('W', 'VirtualPhone', `No multi-touch: ${error.message}`),
  );
  await started;
  return { address, trouble: system.app.trouble };
}
