import { expect, test } from 'vitest';
import { resolveColour } from './colours.ts';

const hex = (isDark, ...paths) => resolveColour({ resource_paths: paths }, isDark)?.toString(16);

test('a system colour has one value, and a theme attribute follows dark mode', () => {
  const light = hex(false, '@android:color/system_accent1_600');
  const dark = hex(false, '@android:color/system_accent1_200');
  expect([light, dark]).toEqual(['ff65558f', 'ffcfbdfe']);
  expect([hex(true, '@android:color/system_primary_light'), hex(false, '@android:color/system_primary_dark')]).toEqual([
    light,
    dark,
  ]);
  expect([hex(false, '?attr/colorPrimary'), hex(true, '?android:attr/colorPrimary')]).toEqual([light, dark]);
});

test("the first resource that is known counts, and the app's own are unknown", () => {
  expect(hex(false, '@color/brand', '@android:color/holo_red_dark', '@android:color/white')).toBe('ffcc0000');
  for (const path of ['@color/brand', '?attr/constructor', '@android:color/toString'])
    expect(hex(false, path)).toBeUndefined();
});
