import type { Call } from '../../base/call.ts';
import { ToolError } from '../../base/errors.ts';
import { ORIENTATIONS, type Appearance, type Orientation, type Place } from '../device.ts';
import { poll } from '../poll.ts';
import { refusal } from '../refusal.ts';
import type { AndroidScreen } from './android-screen.ts';
import { turned } from './dumpsys.ts';
import type { AndroidShell } from './shell.ts';

const ROTATION_TIMEOUT_MS = 3000;

export async function setAppearance(shell: AndroidShell, appearance: Appearance, call: Call): Promise<void> {
  const night = appearance === 'dark' ? 'yes' : 'no';
  const output = await shell.output(
    [
      ['cmd', 'uimode', 'night', night],
      ['cmd', 'uimode', 'night'],
    ],
    call,
  );
  if (!output.includes(`Night mode: ${night}`))
    throw refusal(`${shell.serial} did not turn ${appearance}`, output, 'This needs Android 10 or later.');
}

export async function setOrientation(
  shell: AndroidShell,
  screen: AndroidScreen,
  orientation: Orientation,
  call: Call,
): Promise<void> {
  const before = await screen.refresh(call);
  const natural = turned(before.sizePx, before.rotation);
  // A tablet's natural orientation is landscape.
  const rotation = (ORIENTATIONS.indexOf(orientation) + (natural.width > natural.height ? 3 : 0)) % ORIENTATIONS.length;
  await shell.text(
    [
      ['settings', 'put', 'system', 'accelerometer_rotation', 0],
      ['settings', 'put', 'system', 'user_rotation', rotation],
    ],
    call,
  );
  if (await poll(async () => (await screen.refresh(call)).rotation === rotation, call, ROTATION_TIMEOUT_MS)) return;
  throw new ToolError('not_rotated', `The screen did not turn to ${orientation}: the app in front does not allow it.`, {
    hint: 'Check `orientation` in app.json, or screenOrientation in AndroidManifest.xml. The device turns once an app allows it.',
  });
}

/** A test provider stands in for the GPS until it is removed. */
export async function mockLocation(shell: AndroidShell, place: Place | undefined, call: Call): Promise<void> {
  const providers = (...args: string[]) => ['cmd', 'location', 'providers', ...args];
  const steps = place
    ? [
        providers('add-test-provider', 'gps'),
        providers('set-test-provider-enabled', 'gps', 'true'),
        providers('set-test-provider-location', 'gps', '--location', `${place.latitude},${place.longitude}`),
      ]
    : [providers('remove-test-provider', 'gps')];
  const { exitCode, stdout, stderr } = await shell.run(
    [['appops', 'set', 'com.android.shell', 'android:mock_location', 'allow'], ...steps],
    call,
  );
  if (exitCode)
    throw refusal(
      `${shell.serial} did not take the location`,
      stderr || stdout.toString(),
      'This needs an emulator, or Android 12 or later.',
    );
}
