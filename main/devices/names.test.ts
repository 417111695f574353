import { expect, test } from 'vitest';
import { matchName } from './names.ts';

const DEVICES = [
  { names: ['emulator-5554', 'Pixel_8'], platform: 'android' },
  { names: ['emulator-5556', 'Pixel_8_Pro'], platform: 'android' },
  { names: ['00A1-FF', 'iPhone 16', undefined], platform: 'ios' },
  { names: ['R58', 'Galaxy_A52', 'com.example.shop.staging'], platform: 'android' },
];

test.for([
  [' pixel 8 ', ['emulator-5554']],
  ['PIXEL_8_pro', ['emulator-5556']],
  ['iphone_16', ['00A1-FF']],
  ['pixel', ['emulator-5554', 'emulator-5556']],
  ['iOS', ['00A1-FF']],
  ['andr', []],
  ['emulator-555', []],
  ['5556', ['emulator-5556']],
  ['com.example.shop', []],
  ['example.shop', ['R58']],
  ['a1', []],
  ['a5', []],
  ['A52', ['R58']],
  ['', ['emulator-5554', 'emulator-5556', '00A1-FF', 'R58']],
])('%j names %j', ([name, ids]) => {
  expect(matchName(name, DEVICES, (device) => device).map(({ names }) => names[0])).toEqual(ids);
});
