import { appendFileSync, cpSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, test } from 'vitest';
import { Child } from '../../main/base/child.ts';
import { packagePath } from '../../main/base/package.ts';
import { launchBrowser } from '../support/browser.ts';
import { isolatedEnv } from '../support/engine.ts';
import { textOf } from '../support/mcp.ts';
import { scratchFolder } from '../support/scratch.ts';

const COPIED = [
  'main',
  'renderer',
  'preload',
  'shared',
  'scripts',
  'resources/icons',
  'package.json',
  'package-lock.json',
  'tsconfig.json',
  'vite.config.ts',
];

test(
  'npm run dev applies an edit to the engine and to the page, and the agent goes on',
  { timeout: 300_000 },
  async () => {
    using checkout = scratchFolder();
    const at = (file) => path.join(checkout.path, file);
    for (const file of COPIED) cpSync(packagePath(file), at(file), { recursive: true });
    symlinkSync(packagePath('node_modules'), at('node_modules'));
    const env = isolatedEnv(at('home'), { NODE_ENV: undefined });
    await using dev = new Child('npm run dev', [at('scripts/dev.js')], { env });
    const pageUrl = await dev.prints(/hot reload +(\S+)\n/, 200_000);
    const client = new Client({ name: 'patient agent', version: '1.0.0' });
    await client.connect(
      new StdioClientTransport({ command: process.execPath, args: [at('dist/cli.js'), 'mcp'], env }),
    );
    await using browser = await launchBrowser();
    const page = await browser.newPage();
    await page.goto(pageUrl);

    const tool = at('main/features/help/tools/account.ts');
    writeFileSync(tool, readFileSync(tool, 'utf8').replace('Nothing was erased', 'freshly edited'));
    await dev.prints(/Engine restarted/, 60_000);
    expect(textOf(await client.callTool({ name: 'delete_account' }))).toContain('freshly edited');
    await page.getByText('delete_account').first().waitFor();
    appendFileSync(at('renderer/styles/base.css'), ':root { --edited: 1 }');
    await page.waitForFunction(() => getComputedStyle(document.documentElement).getPropertyValue('--edited'));
    await client.close();
  },
);
