import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Fonts, robotoFile } from '../ui/fonts.ts';
import { fontLibraries } from './fonts.ts';

test("the fonts of Android's assets and of expo-font's plugin are embedded, each weight with its own file", async () => {
  const project = mkdtempSync(path.join(tmpdir(), 'fonts-'));
  onTestFinished(() => rmSync(project, { recursive: true }));
  const files = { 'android/app/src/main/assets/fonts/Thin.ttf': 100, 'own/Black.otf': 900, 'thin.ttf': 100 };
  for (const [file, weight] of Object.entries(files)) cpSync(robotoFile('latin', weight), path.join(project, file));
  const fontDefinitions = [
    { path: 'own/Black.otf', weight: 300 },
    { path: 'thin.ttf', weight: 400 },
  ];
  const plugins = [
    ['expo-font', { fonts: ['own', 'absent'], android: { fonts: [{ fontFamily: 'Both', fontDefinitions }] } }],
  ];
  const fonts = new Fonts();
  await fontLibraries[0].modules({
    ui: { fonts },
    plan: { project, manifest: { extra: { expoClient: { plugins } } } },
  });

  const widthIn = (fontFamily, fontWeight?) => fonts.widthOf('illicit', { fontSize: 100, fontFamily, fontWeight });
  expect(fonts.names()).toEqual(['Thin', 'Black', 'Both']);
  expect(widthIn('Black')).toBeGreaterThan(widthIn('Thin'));
  expect([widthIn('Both', '200'), widthIn('Both')]).toEqual([widthIn('Black'), widthIn('Thin')]);
});
