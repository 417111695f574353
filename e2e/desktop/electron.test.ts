import { existsSync, readFileSync } from 'node:fs';
import { _electron } from 'playwright-core';
import { expect, test } from 'vitest';
import { readEngineFile } from '../../main/base/home.ts';
import { packagePath } from '../../main/base/package.ts';
import { isolatedEnv } from '../support/engine.ts';
import { connectMcp } from '../support/mcp.ts';
import { scratchFolder } from '../support/scratch.ts';
import { button, callRow } from './support.ts';

/** Requiring `electron` under Node starts a download, so its files are read instead. `npx install-electron` fetches the binary. */
function findBinary() {
  const pointer = packagePath('node_modules', 'electron', 'path.txt');
  const binary =
    existsSync(pointer) && packagePath('node_modules', 'electron', 'dist', readFileSync(pointer, 'utf8').trim());
  return binary && existsSync(binary) ? binary : undefined;
}

const executablePath = findBinary();
const hasDisplay = process.platform !== 'linux' || process.env.DISPLAY || process.env.WAYLAND_DISPLAY;

test.skipIf(!executablePath || !hasDisplay)(
  'the real desktop app hosts the engine behind a sandboxed page',
  async () => {
    using home = scratchFolder();
    const { ELECTRON_RUN_AS_NODE: _, ...env } = isolatedEnv(home.path, { APPGLASS_SECRET_SHOP: 'open-sesame-42' });
    await using desktop = await _electron.launch({ executablePath, args: [packagePath()], env });
    const page = await desktop.firstWindow();
    await button(page, 'Run the demo').waitFor();
    expect(
      await page.evaluate(() => ['require' in window, 'process' in window, Object.keys(window.appglassDesktop).sort()]),
    ).toEqual([false, false, ['onCommand', 'platform', 'revealSecret']]);

    await using mcp = await connectMcp(readEngineFile(home.path));
    await mcp.call('get_apps');
    await callRow(page, 'List the apps').waitFor();

    const choose = (menu, label) =>
      desktop.evaluate(
        ({ Menu }, labels) =>
          Menu.getApplicationMenu()
            .items.find((item) => item.label === labels.menu)
            .submenu.items.find((item) => item.label === labels.label)
            .click(),
        { menu, label },
      );
    await choose('View', 'Tools');
    await page.getByRole('heading', { level: 1, name: 'Tools' }).waitFor();
    await choose('Agent', 'Pause');
    await button(page, 'Resume').waitFor();

    for (const [response, revealed] of [
      [0, undefined],
      [1, 'open-sesame-42'],
    ]) {
      await desktop.evaluate(
        ({ dialog }, answer) => void (dialog.showMessageBox = async () => ({ response: answer })),
        response,
      );
      expect(await page.evaluate(() => window.appglassDesktop.revealSecret('shop'))).toBe(revealed);
    }

    await page.evaluate(() => window.open('about:blank'));
    expect(desktop.windows()).toHaveLength(1);
    await desktop.close();
    expect(readEngineFile(home.path)).toBeUndefined();
  },
);
