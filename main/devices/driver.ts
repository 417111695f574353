import type { Platform } from '../../shared/apps.ts';
import type { Call } from '../base/call.ts';
import type { Device } from './device.ts';

/** A device that a driver knows of, whether or not it can be driven now. */
export interface Listing {
  id: string;
  name: string;
  platform: Platform;
  kind: 'emulator' | 'simulator' | 'physical' | 'network' | 'page';
  /** `ready`, `off`, or the platform's own word, such as `unauthorized`. */
  state: string;
  system?: string;
  /** What limits it, and what would help. */
  advice?: string;
}

export interface Survey {
  listings: Listing[];
  /** Why the list may be incomplete. */
  notes: string[];
}

export interface Driver extends AsyncDisposable {
  /** Begins to look for devices, once the engine is listening. */
  start?(): void;
  readonly platform: Platform;
  /** Looks now, and brings `Devices` up to date. `refresh` also repeats the slow searches. */
  survey(call: Call, refresh: boolean): Promise<Survey>;
  /** Resolves when a device that is listed as off can be driven. */
  boot?(listing: Listing, call: Call): Promise<Device>;
}
