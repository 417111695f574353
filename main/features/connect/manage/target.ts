import type { Platform } from '../../../../shared/apps.ts';
import { findByAppId, isPageAddress } from '../../../apps/app-id.ts';
import type { App } from '../../../apps/app.ts';
import { describeError, hasCode, ToolError } from '../../../base/errors.ts';
import { quote } from '../../../base/text.ts';
import { matchName } from '../../../devices/names.ts';
import type { ToolContext } from '../services.ts';
import type { Device } from '../../../devices/device.ts';
import type { Listing, Survey } from '../../../devices/driver.ts';

export interface Named {
  device?: string;
  platform?: Platform;
  appId?: string;
}

export interface Target {
  device: Device;
  /** The app that was named, or else the one that the device runs. */
  app: App;
}

const SURVEY_TIMEOUT_MS = 20_000;

/** Asks every driver at once. One that fails costs a note, and not the others' devices. */
export async function surveyDevices(
  { drivers, config, call }: ToolContext,
  { platform, refresh = false }: Named & { refresh?: boolean },
): Promise<Survey> {
  using step = call.step(SURVEY_TIMEOUT_MS);
  const asked = drivers.filter((driver) => !platform || driver.platform === platform);
  const surveys = await Promise.all(
    asked.map((driver) =>
      driver
        .survey(step, refresh)
        .catch((error: unknown) => ({ listings: [], notes: [`${driver.platform}: ${describeError(error)}`] })),
    ),
  );
  const unsearched = asked
    .map((driver) => driver.platform)
    .filter((each) => each !== 'web' && !config.devices.includes(each));
  return {
    listings: surveys.flatMap(({ listings }) => listings),
    notes: [
      ...surveys.flatMap(({ notes }) => notes),
      ...(unsearched.length ? [`APPGLASS_DEVICES turns off the search for ${unsearched.join(' and ')} devices.`] : []),
    ],
  };
}

const ambiguous = (name: string | undefined, labels: string[]) =>
  new ToolError(
    'ambiguous_device',
    `${name ? `${quote(name)} matches` : 'There are'} several devices: ${labels.join('; ')}.`,
    {
      hint: 'Name one by its id in `device`.',
    },
  );

/** The one listing that a name stands for. An exact name beats a part of one, and a running device one that is off. */
export function pickListing({ listings, notes }: Survey, { device: name, platform }: Named): Listing {
  const matches = matchName(name ?? '', listings, (each) => ({ names: [each.id, each.name], platform: each.platform }));
  const on = matches.filter(({ state }) => state !== 'off');
  const [found, ...others] = on.length ? on : matches;
  if (found && !others.length) return found;
  if (found)
    throw ambiguous(
      name,
      [found, ...others].map(({ id, name: own, system }) => [own, system, own !== id && id].filter(Boolean).join(' ')),
    );
  const what = `No ${platform ? `${platform} ` : ''}device ${name ? `matches ${quote(name)}` : 'was found'}.`;
  throw new ToolError(name ? 'unknown_device' : 'no_device', [what, ...notes].join('\n'), {
    hint: 'list_devices shows what there is.',
  });
}

export const notReady = ({ id, name, state, advice }: Listing): ToolError =>
  new ToolError('device_not_ready', `${name} is ${state}.`, {
    hint:
      advice ??
      (state === 'off'
        ? `Boot it: manage_device {action: "boot", device: ${quote(id)}}.`
        : 'list_devices shows when it is ready.'),
  });

async function pickLive(
  { apps, caller, call }: ToolContext,
  { device: name, platform, appId }: Named,
): Promise<Target | undefined> {
  let named: App[];
  try {
    named = apps.covered(caller, name);
  } catch (error) {
    if (!hasCode(error, 'unknown_device')) throw error;
    // It may be a device that cannot be driven yet, which a survey explains better.
    return undefined;
  }
  const targets = named.flatMap((app) =>
    app.device && (!platform || app.device.platform === platform) ? { app, device: app.device } : [],
  );
  if (appId && new Set(targets.map(({ device }) => device)).size > 1) {
    // An Android activity may follow the package.
    const [id = ''] = isPageAddress(appId.trim()) ? [appId.trim()] : appId.trim().split('/');
    const found = await findByAppId(
      apps,
      targets.map(({ app }) => app),
      id,
      call,
    );
    return targets.find(({ app }) => app === found);
  }
  const running = targets.filter(({ app }) => app.runtime && app.isLive);
  const candidates = running.length && !name ? running : [...running, ...targets];
  // These actions can wipe an app, so the device is never a guess.
  const devices = [...new Set(candidates.map(({ device }) => device))];
  if (devices.length > 1)
    throw ambiguous(
      name,
      devices.map((device) => `${device.name} ${device.id}`),
    );
  return candidates[0];
}

/** The device that a call names, or else the one that has the app that it names, or else the only one that runs an app, or else the only one. */
export async function pickTarget(context: ToolContext, named: Named): Promise<Target> {
  await context.call.race(Promise.all(context.apps.list().map(async (app) => app.pairing)));
  const known = await pickLive(context, named);
  if (known) return known;
  // If the name is an app with no device, `needDevice` throws the error that says why.
  await context.apps
    .list()
    .find(({ id, runtime }) => runtime && id === named.device)
    ?.needDevice(context.call);
  const survey = await surveyDevices(context, named);
  const arrived = await pickLive(context, named);
  if (arrived) return arrived;
  if (!named.device && survey.listings.length > 1 && survey.listings.every(({ state }) => state === 'off'))
    throw new ToolError('no_device', 'No device is running.', {
      hint: 'Boot one from list_devices: manage_device {action: "boot", device}.',
    });
  const listing = pickListing(survey, named);
  // One that is ready, and was not picked, runs the app of another project.
  throw !named.device && listing.state === 'ready' ? context.apps.noApp() : notReady(listing);
}
