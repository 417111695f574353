import { EventEmitter } from 'node:events';
import type { AppSummary } from '../../shared/apps.ts';
import type { ParamsOf } from '../../shared/dashboard/protocol.ts';
import type { Entry } from '../../shared/timeline/entry.ts';
import { ignoring } from '../base/faults.ts';
import { DashboardClient } from '../server/dashboard/client.ts';

const RECONNECT_MS = 1000;

/** What the tray and the menus know of the engine. It asks as a page does, so a headless engine serves as well as a hosted one. */
export class EngineWatch extends EventEmitter<{ changed: []; entry: [Entry] }> {
  isOnline = false;
  paused = false;
  readOnly = false;
  apps: AppSummary[] = [];
  #client?: DashboardClient;
  #isClosed = false;

  constructor(private readonly dashboardUrl: string) {
    super();
    this.#connect();
  }

  set(params: ParamsOf<'control.set'>): void {
    // The menus show it when the engine has gone.
    this.#client?.request('control.set', params).catch(ignoring('no_engine'));
  }

  close(): void {
    this.#isClosed = true;
    this.#client?.[Symbol.dispose]();
  }

  #connect(): void {
    if (this.#isClosed) return;
    const update = (change: Partial<EngineWatch>) => Object.assign(this, { isOnline: true, ...change }).emit('changed');
    this.#client = new DashboardClient(this.dashboardUrl)
      .on('entries', (entries) => entries.forEach((entry) => this.emit('entry', entry)))
      .on('apps', (apps) => update({ apps }))
      .on('control', ({ paused, readOnly }) => update({ paused, readOnly }))
      .on('closed', () => {
        if (this.isOnline && !this.#isClosed) update({ isOnline: false });
        setTimeout(() => this.#connect(), RECONNECT_MS).unref();
      });
  }
}
