import { expect, test } from 'vitest';
import { acceptsDevice } from './pairing.ts';

const runtime = { identity: {}, epoch: 1 };
const lost = { deviceId: 'emulator-5554', pairedEpoch: 1, runtime };

test('an app that was never paired, or still has its device, takes what was found', () => {
  expect(acceptsDevice({ runtime }, 'emulator-5556')).toBe(true);
  expect(acceptsDevice({ ...lost, device: {} }, undefined)).toBe(true);
});

test('an app whose device has gone takes another only in a new run, or when its runtime names it', () => {
  const restarted = { ...lost, runtime: { ...runtime, epoch: 2 } };
  expect(acceptsDevice(lost, 'emulator-5556')).toBe(false);
  expect(acceptsDevice(restarted, 'emulator-5556')).toBe(true);
  expect(acceptsDevice(restarted, undefined)).toBe(false);
  expect(acceptsDevice({ ...lost, runtime: { ...runtime, identity: { deviceId: 'web-2' } } }, 'web-2')).toBe(true);
});
