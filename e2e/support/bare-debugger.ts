import { expect } from 'vitest';
import { Call } from '../../main/base/call.ts';
import { CdpSocket } from '../../main/runtimes/js/cdp.ts';

/** Sends the engine away, and attaches a bare debugger that adds nothing to the app. Disposing brings the engine back. */
export async function bareDebugger({ engine, project, mcp }) {
  engine.services.runtimes.list()[0].detach('released');
  const metro = `http://127.0.0.1:${project.port}`;
  const [page] = await (await fetch(`${metro}/json/list`)).json();
  using call = new Call(60_000);
  const cdp = await CdpSocket.open(page.webSocketDebuggerUrl, metro, call);
  return {
    cdp,
    read: async (expression) => (await cdp.send('Runtime.evaluate', { expression, returnByValue: true })).result.value,
    async [Symbol.asyncDispose]() {
      cdp.close();
      await mcp.call('connect_app', { port: project.port });
    },
  };
}

/** The same, in a new run of the app that the probe has never entered. `ready` names a global that the app defines. */
export async function withoutAppglass(app, ready = 'traffic') {
  const bare = await bareDebugger(app);
  await bare.cdp.send('Page.reload');
  await expect
    .poll(() => bare.read(`typeof __APPGLASS__ + typeof ${ready}`), { timeout: 60_000 })
    .toBe('undefinedobject');
  return bare;
}
