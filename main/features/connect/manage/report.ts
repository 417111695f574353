// What each action of manage_device finds, and its text.
import { presentReceipt, type Receipt } from '../../../apps/receipt.ts';
import type { ScreenFormat } from '../../../apps/screen/format.ts';
import { plural } from '../../../base/text.ts';
import type { Outcome, ToolResult } from '../../../calls/tool.ts';
import type { Place } from '../../../devices/device.ts';
import { appLine, type StartedApp } from '../app-lines.ts';

/** What became of an app that was started. Empty when none was expected to attach. */
export interface Arrival {
  app?: StartedApp;
  lacksMetro?: boolean;
}

export type Change =
  | { action: 'boot'; wasRunning: boolean }
  | { action: 'shutdown'; isGone: boolean }
  | { action: 'install'; fileName: string }
  | { action: 'uninstall'; appId: string }
  | { action: 'launch'; appId: string; arrival: Arrival }
  | { action: 'terminate'; appId: string; wasRunning: boolean }
  /** A web page is reloaded, and any other app stays stopped. */
  | { action: 'clear_data'; appId: string; reloaded?: string }
  | { action: 'list_packages'; ids: string[]; leftOut: number; isFiltered: boolean }
  | { action: 'open_url'; url: string; openedIn?: string; receipt?: Receipt; arrival?: Arrival }
  /** It has no receipt where the device cannot show that the menu opened. */
  | { action: 'dev_menu'; receipt?: Receipt }
  | { action: 'appearance'; appearance: string }
  | { action: 'rotate'; orientation: string }
  | { action: 'grant' | 'revoke'; appId: string; permissions: string[]; mayStopApp: boolean }
  | { action: 'location'; place?: Place }
  | { action: 'reverse_port'; port: number };

export type Managed =
  (Change & { device: { id: string; name: string } }) | { action: 'start_virtual_phone'; outcome: Outcome };

function withArrival(headline: string, { app, lacksMetro }: Arrival = {}): string {
  if (lacksMetro) return `${headline}\nNo Metro is running, so it cannot attach.`;
  return app ? `${headline}\n${appLine(app)}` : headline;
}

function packageList({ ids, leftOut, isFiltered }: Change & { action: 'list_packages' }, device: string): string {
  const others = isFiltered
    ? `${leftOut} more do not match`
    : `and ${plural(leftOut, 'system package')}, which a filter such as "." shows`;
  return [`${plural(ids.length, 'package')} on ${device}${leftOut ? ` (${others})` : ''}`, ...ids].join('\n');
}

export function presentManaged(done: Managed, format: ScreenFormat): string | ToolResult {
  if (done.action === 'start_virtual_phone') return { text: done.outcome.text, errorCode: done.outcome.error?.code };
  const { id, name } = done.device;
  switch (done.action) {
    case 'boot':
      return done.wasRunning ? `${name} (${id}) is running already` : `booted ${name} (${id})`;
    case 'shutdown':
      return done.isGone ? `shut down ${name}` : `${name} was told to shut down, and is still running`;
    case 'install':
      return `installed ${done.fileName} on ${name}`;
    case 'uninstall':
      return `uninstalled ${done.appId} from ${name}`;
    case 'launch':
      return withArrival(`launched ${done.appId} on ${name}`, done.arrival);
    case 'terminate':
      return done.wasRunning
        ? `terminated ${done.appId} on ${name}`
        : `${done.appId} is stopped on ${name}: it was not running`;
    case 'clear_data':
      return done.reloaded === undefined
        ? `cleared the data of ${done.appId} on ${name}; it is stopped until you launch it`
        : `cleared the cookies and storage of ${done.appId}. ${done.reloaded}`;
    case 'list_packages':
      return packageList(done, name);
    case 'open_url': {
      const opened = `opened ${done.url} on ${name}${done.openedIn ? ` in ${done.openedIn}` : ''}`;
      return done.receipt ? presentReceipt(opened, done.receipt, format) : withArrival(opened, done.arrival);
    }
    case 'dev_menu': {
      const asked = `asked ${name} for the dev menu`;
      return done.receipt ? presentReceipt(asked, done.receipt, format) : `${asked}, not verified: take a screenshot`;
    }
    case 'appearance':
      return `${name} is in ${done.appearance} mode`;
    case 'rotate':
      return `${name} is in ${done.orientation}; earlier coordinates no longer hold`;
    case 'location':
      return done.place
        ? `${name} is at latitude ${done.place.latitude}, longitude ${done.place.longitude}`
        : `${name} no longer simulates a location`;
    case 'reverse_port':
      return `localhost:${done.port} on ${name} reaches this computer`;
    default: {
      const verb = done.action === 'grant' ? 'granted' : 'revoked';
      const warning = done.mayStopApp ? '; the system may stop the app for it' : '';
      return `${verb} ${done.permissions.join(', ')} for ${done.appId}${warning}`;
    }
  }
}
