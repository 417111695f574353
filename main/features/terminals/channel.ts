import { homedir } from 'node:os';
import { z } from 'zod';
import { readRange, settledEnd } from '../../terminals/plain-text.ts';
import { SCROLLBACK_ROWS, type Terminal } from '../../terminals/terminal.ts';
import { MAX_KEYS_CHARS, rcStart } from './tools/control.ts';
import type { Vault } from '../../vault/vault.ts';
import { DEVELOPER, type Channel, type Viewer } from '../../server/dashboard/viewer.ts';
import type { Services } from './services.ts';

const BATCH_MS = 10;
const MAX_BATCH_BYTES = 64 * 1024;
/** A page that cannot follow a flood gets a fresh picture of its end now and then. */
const FLOOD_BATCH_MS = 250;
const FLOOD_HISTORY_ROWS = 100;
/** Agents are told once of keystrokes that follow each other this closely. */
const BURST_MS = 5000;

/** Sends one terminal to one page, and returns the function that stops it. */
function feed(terminal: Terminal, viewer: Viewer, vault: Vault): () => void {
  const { id, stream } = terminal;
  let sent = 0;
  let historyIsWhole = false;
  let timer: NodeJS.Timeout | undefined;

  function reset(historyRows: number) {
    const { cols, rows } = terminal.summary();
    viewer.push('terminal.output', { id, data: terminal.snapshot(historyRows), reset: { cols, rows } });
    sent = terminal.rendered;
    historyIsWhole = historyRows === SCROLLBACK_ROWS;
  }
  function send() {
    timer = undefined;
    const end = terminal.exit ? stream.end : settledEnd(stream, vault);
    if (viewer.isCongested || end - sent > MAX_BATCH_BYTES) {
      if (!viewer.isCongested) reset(FLOOD_HISTORY_ROWS);
      timer = setTimeout(send, FLOOD_BATCH_MS);
    } else if (!historyIsWhole) reset(SCROLLBACK_ROWS);
    else if (end > sent) {
      viewer.push('terminal.output', { id, data: readRange(stream, sent, end, vault, true) });
      sent = end;
    }
  }
  const onOutput = () => void (timer ??= setTimeout(send, BATCH_MS));
  const onResized = () => reset(SCROLLBACK_ROWS);

  reset(SCROLLBACK_ROWS);
  terminal.on('output', onOutput).on('resized', onResized);
  return () => {
    clearTimeout(timer);
    terminal.off('output', onOutput).off('resized', onResized);
  };
}

function shellFor(line: string, env: NodeJS.ProcessEnv) {
  const [command, flag] = process.platform === 'win32' ? ['powershell', '-Command'] : [env.SHELL || 'sh', '-c'];
  return line ? { command, args: [flag, line], name: line.slice(0, 40) } : { command };
}

export const channel: Channel<Services> = (viewer, { terminals, vault, config, control, pipeline }) => {
  const list = () => vault.redactData(terminals.list().map((terminal) => terminal.summary()));
  const onChanged = () => viewer.push('terminals', list());
  const lastTyped = new Map<string, number>();
  let stopFeed: (() => void) | undefined;
  terminals.on('changed', onChanged);
  viewer.onClose(() => {
    terminals.off('changed', onChanged);
    stopFeed?.();
  });

  viewer.handle('terminals.list', z.undefined(), list);
  viewer.handle('terminals.watch', z.object({ id: z.string().optional() }), ({ id }) => {
    stopFeed?.();
    stopFeed = id === undefined ? undefined : feed(terminals.get(id), viewer, vault);
  });
  // Keystrokes stay off the timeline, as they may spell a password.
  viewer.handle(
    'terminals.type',
    z.object({ id: z.string(), data: z.string().max(MAX_KEYS_CHARS) }),
    ({ id, data }) => {
      terminals.get(id).write(data);
      if (performance.now() - (lastTyped.get(id) ?? -Infinity) > BURST_MS)
        control.notes.addManualStep(`Typed in terminal ${id}`);
      lastTyped.set(id, performance.now());
    },
  );
  viewer.handle(
    'terminals.start',
    z.object({ line: z.string().trim(), cwd: z.string().optional() }),
    async ({ line, cwd }) => {
      const caller = { ...DEVELOPER, cwd: homedir() };
      const { text, data } = await pipeline.invoke(rcStart, { ...shellFor(line, config.env), cwd }, { caller });
      if (!data) throw new Error(text);
      return data.session_id;
    },
  );
};
