import { z } from 'zod';
import { hang } from '../../../base/text.ts';
import { defineTool } from '../services.ts';
import type { Listing } from '../../../devices/driver.ts';
import { surveyDevices } from '../manage/target.ts';

function listingLine({ id, name, platform, kind, state, system, advice }: Listing, appIds: string[]): string {
  const running = appIds.length ? `runs ${appIds.join(', ')}` : undefined;
  return [id, name !== id && name, `${system ?? platform} ${kind}`, state, running, advice].filter(Boolean).join('  ');
}

/** Xcode installs dozens of simulators, so those that are off share a line for each system, and go by name. */
function offLines(listings: Listing[]): string[] {
  const groupOf = ({ system, platform, kind }: Listing) => `${system ?? platform} ${kind}s`;
  return [...new Set(listings.map(groupOf))].map((group) => {
    const members = listings.filter((listing) => groupOf(listing) === group);
    return `off, ${group}: ${members.map(({ id, name }) => (id === name ? id : `${name} ${id}`)).join(', ')}`;
  });
}

export const listDevices = defineTool({
  name: 'list_devices',
  group: 'connect',
  description: 'Emulators, simulators, phones and web pages, including those that are off or unauthorized.',
  effect: 'read',
  listed: true,
  input: z.strictObject({ refresh: z.boolean().default(false) }),
  async run({ refresh }, context) {
    const { listings, notes } = await surveyDevices(context, { refresh });
    const appsOn = (id: string) =>
      context.apps
        .list()
        .flatMap(({ id: appId, deviceId, runtime, isLive }) =>
          runtime && isLive && deviceId === id ? `${appId} ${runtime.identity.appName}` : [],
        );
    return { listings: listings.map((listing) => ({ ...listing, apps: appsOn(listing.id) })), notes };
  },
  present({ listings, notes }) {
    const off = listings.filter(({ state }) => state === 'off');
    const on = listings.filter(({ state }) => state !== 'off');
    const next = off.length
      ? 'None is running. Boot one: manage_device {action: "boot", device}.'
      : 'No device was found. Plug one in, or start the virtual phone: manage_device {action: "start_virtual_phone", path}.';
    return [
      ...on.map((listing) => listingLine(listing, listing.apps)),
      ...offLines(off),
      ...notes.map((note) => `note ${hang(note)}`),
      ...(on.length ? [] : [next]),
    ].join('\n');
  },
});
