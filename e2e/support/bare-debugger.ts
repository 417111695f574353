import { setTimeout } from 'node:timers/promises';
import { expect } from 'vitest';
import { CdpSocket } from '../../main/runtimes/js/cdp.ts';

/** Sends the engine away, and attaches a bare debugger that adds nothing to the app. Disposing brings the engine back. */
export async function bareDebugger({ project, mcp }) {
  await mcp.call('disconnect_metro');
  const metro = `http://127.0.0.1:${project.port}`;
  const [page] = await (await fetch(`${metro}/json/list`)).json();
  const closer = new AbortController();
  const cdp = new CdpSocket(page.webSocketDebuggerUrl, metro, closer.signal);
  return {
    cdp,
    read: async (expression) => (await cdp.send('Runtime.evaluate', { expression, returnByValue: true })).result.value,
    async [Symbol.asyncDispose]() {
      closer.abort();
      await mcp.call('connect_app', { port: project.port });
    },
  };
}

/** The same, in a new run of the app that the probe has never entered. `ready` names a global that the app defines. */
export async function withoutAppglass(app, ready = 'traffic') {
  const bare = await bareDebugger(app);
  await bare.cdp.send('Page.reload');
  await expect
    // An evaluation that meets the reload is never answered.
    .poll(() => Promise.race([bare.read(`typeof __APPGLASS__ + typeof ${ready}`), setTimeout(1000)]), {
      timeout: 60_000,
    })
    .toBe('undefinedobject');
  return bare;
}
