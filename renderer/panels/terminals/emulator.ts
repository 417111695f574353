import { FitAddon } from '@xterm/addon-fit';
import { UnicodeGraphemesAddon } from '@xterm/addon-unicode-graphemes';
import { Terminal, type IFunctionIdentifier } from '@xterm/xterm';
import '@xterm/xterm/css/xterm.css';
import { widenNewerEmoji } from '../../../shared/emoji-widths.ts';

const CSI_QUERIES: IFunctionIdentifier[] = [
  { final: 'c' },
  { prefix: '>', final: 'c' },
  { final: 'n' },
  { prefix: '?', final: 'n' },
  { intermediates: '$', final: 'p' },
  { prefix: '?', intermediates: '$', final: 'p' },
];
const COLOR_QUERIES = [4, 10, 11, 12];

/** An emulator that shows a terminal and leaves its queries to the engine: a second answer would arrive as typing. */
export function openEmulator(element: HTMLElement): { xterm: Terminal; fit: FitAddon } {
  const { fontFamily, color, backgroundColor } = getComputedStyle(element);
  const xterm = new Terminal({
    allowProposedApi: true,
    scrollback: 5000,
    fontFamily,
    fontSize: 12,
    lineHeight: 1.2,
    minimumContrastRatio: 4.5,
    theme: { foreground: color, background: backgroundColor },
  });
  const fit = new FitAddon();
  xterm.loadAddon(fit);
  const graphemes = new UnicodeGraphemesAddon();
  xterm.loadAddon(graphemes);
  widenNewerEmoji(graphemes);
  for (const query of CSI_QUERIES) xterm.parser.registerCsiHandler(query, () => true);
  for (const code of COLOR_QUERIES) xterm.parser.registerOscHandler(code, (data) => data.includes('?'));
  xterm.parser.registerDcsHandler({ intermediates: '$', final: 'q' }, () => true);
  // Tab belongs to the program, so the keyboard needs another way out.
  xterm.attachCustomKeyEventHandler(({ key, shiftKey }) => {
    const leaves = key === 'Escape' && shiftKey;
    if (leaves) element.focus();
    return !leaves;
  });
  xterm.open(element);
  // The pane may be shorter than the terminal, whose size is the agent's choice.
  xterm.onCursorMove(() => {
    const rowPx = (xterm.element?.offsetHeight ?? 0) / xterm.rows;
    element.scrollTop = (xterm.buffer.active.cursorY + 2) * rowPx - element.clientHeight;
  });
  return { xterm, fit };
}
