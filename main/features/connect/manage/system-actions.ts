import { quote } from '../../../base/text.ts';
import { badArguments } from '../../../calls/arguments.ts';
import { need, ORIENTATIONS, type Place } from '../../../devices/device.ts';
import { port as portSchema } from '../../../calls/common-arguments.ts';
import { appIdOf, oneOf, required, type DeviceAction } from './request.ts';

const SHUTDOWN_WAIT_MS = 20_000;

function parsePlace(text: string): Place | undefined {
  if (/^(none|clear|off)$/i.test(text)) return undefined;
  const [, latitude = NaN, longitude = NaN] = (
    /^([-+]?\d+(?:\.\d+)?)\s*[, ]\s*([-+]?\d+(?:\.\d+)?)$/.exec(text) ?? []
  ).map(Number);
  if (Math.abs(latitude) <= 90 && Math.abs(longitude) <= 180) return { latitude, longitude };
  throw badArguments(
    `${quote(text)} is not a place.`,
    'Give "latitude,longitude" in degrees, such as "52.52,13.405", or "none".',
  );
}

const setPermission: DeviceAction = async (input, target, { call }) => {
  const appId = appIdOf(input, target);
  const granted = input.action === 'grant';
  const names = await need(target.device, 'permissions').set(appId, required(input, 'value', 'camera'), granted, call);
  const mayStopApp = !granted && target.device.platform !== 'web';
  return { action: granted ? 'grant' : 'revoke', appId, permissions: names, mayStopApp };
};

export const systemActions = {
  grant: setPermission,
  revoke: setPermission,

  async shutdown(_input, { device }, { call, devices }) {
    await need(device, 'power').shutDown(call);
    const isGone = await call.until(devices, 'changed', () => !devices.get(device.id), SHUTDOWN_WAIT_MS);
    return { action: 'shutdown', isGone: Boolean(isGone) };
  },

  async appearance(input, { device }, { call }) {
    const appearance = oneOf(input, ['light', 'dark']);
    await need(device, 'appearance').set(appearance, call);
    return { action: 'appearance', appearance };
  },

  async rotate(input, target, context) {
    const orientation = oneOf(input, ORIENTATIONS);
    await need(target.device, 'orientation').set(orientation, context.call);
    return { action: 'rotate', orientation };
  },

  async location(input, { device }, { call }) {
    const place = parsePlace(required(input, 'value', '52.52,13.405'));
    await need(device, 'location').set(place, call);
    return { action: 'location', place };
  },

  async reverse_port(input, { device }, { call }) {
    const { data: port } = portSchema.safeParse(Number(required(input, 'value', '8081')));
    if (!port) throw badArguments(`${quote(input.value ?? '')} is not a port.`, 'Give a number from 1 to 65535.');
    await need(device, 'ports').reverse(port, call);
    return { action: 'reverse_port', port };
  },
} satisfies Record<string, DeviceAction>;
