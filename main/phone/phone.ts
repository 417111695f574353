import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { createAdbd } from './adb/adbd.ts';
import { Logcat } from './adb/logcat.ts';
import { createServices } from './adb/services.ts';
import { App, type AppOptions } from './app.ts';
import { linkToMetro } from './debugger/metro-link.ts';
import { Handset } from './handset.ts';
import { formatStackAsHermes } from './js-context.ts';
import { registerSystemFonts } from './ui/fonts.ts';

export interface PhoneOptions extends AppOptions {
  adbPort: number;
  edgeToEdge: boolean;
  verbose: boolean;
}

/** Turns this process into one virtual phone. Resolves with its adb address once the app has had its first run. */
export async function startPhone(options: PhoneOptions): Promise<string> {
  Error.prepareStackTrace = formatStackAsHermes;
  registerSystemFonts();
  const logcat = new Logcat();
  logcat.on('entry', ({ priority, tag, message }) => {
    if (options.verbose || 'WEF'.includes(priority)) console.error(`${priority} ${tag}: ${message}`);
  });

  const adbd = createAdbd((service) => services(service)).listen(options.adbPort, '127.0.0.1');
  await once(adbd, 'listening');
  const address = `127.0.0.1:${(adbd.address() as AddressInfo).port}`;
  const app = new App(options, new Handset(options.edgeToEdge), logcat, address);
  const services = createServices(app);

  // The app's promises belong to its own realm; a rejection of one of ours is a fault in the phone.
  process.on('unhandledRejection', (reason, promise) => {
    if (promise instanceof Promise) throw reason;
    if ((promise as unknown) instanceof app.ui.js.global.Promise) app.ui.js.rejected(reason);
  });

  linkToMetro(app);
  await app.start();
  return address;
}
