import { createRequire } from 'node:module';
import type { Terminal } from '@xterm/headless';
import type { TerminalSize } from '../../shared/dashboard/terminals.ts';
import { widenNewerEmoji } from '../../shared/emoji-widths.ts';

const require = createRequire(import.meta.url);
const FOREGROUND = { code: 10, color: 'e6e6/e9e9/eeee' };
const BACKGROUND = { code: 11, color: '1515/1818/1d1d' };

/** Version 0.4 reads its tables from the start of a Buffer's memory. In a pooled Buffer that is other data, and emoji come out narrow. */
function loadGraphemes(): typeof import('@xterm/addon-unicode-graphemes') {
  const { poolSize } = Buffer;
  Buffer.poolSize = 0;
  try {
    return require('@xterm/addon-unicode-graphemes');
  } finally {
    Buffer.poolSize = poolSize;
  }
}

/** An emulator with current Unicode widths. `reply` gets its answers to the program's queries. */
export function createXterm(size: TerminalSize, scrollback: number, reply: (data: string) => void): Terminal {
  const headless: typeof import('@xterm/headless') = require('@xterm/headless');
  const xterm = new headless.Terminal({
    ...size,
    scrollback,
    allowProposedApi: true,
    logLevel: 'off',
    windowOptions: { getWinSizeChars: true },
  });
  const graphemes = new (loadGraphemes().UnicodeGraphemesAddon)();
  xterm.loadAddon(graphemes);
  widenNewerEmoji(graphemes);
  xterm.onData(reply);
  // Without a window, xterm.js has no colours to report.
  for (const { code, color } of [FOREGROUND, BACKGROUND])
    xterm.parser.registerOscHandler(code, (data) => {
      if (data === '?') reply(`\x1b]${code};rgb:${color}\x1b\\`);
      return true;
    });
  return xterm;
}

/** Escape sequences that rebuild the screen and its history in another emulator. */
export function serialize(xterm: Terminal, scrollback: number): string {
  const { SerializeAddon }: typeof import('@xterm/addon-serialize') = require('@xterm/addon-serialize');
  const addon = new SerializeAddon();
  addon.activate(xterm as never);
  return addon.serialize({ scrollback });
}
