import { readConfig } from '../../main/base/config.ts';
import { createEngine } from '../../main/engine.ts';
import { connectMcp } from './mcp.ts';
import { scratchFolder } from './scratch.ts';

/** Settings that discover nothing: a test names the servers that it started. */
export const isolatedEnv = (home, env = {}) => ({
  ...process.env,
  APPGLASS_HOME: home,
  APPGLASS_PORT: '0',
  APPGLASS_METRO_PORTS: 'none',
  APPGLASS_DEVICES: 'none',
  ...env,
});

/** An engine in this process with a home of its own, and an MCP client connected to it. */
export async function startEngine(env = {}) {
  const home = scratchFolder();
  const engine = await createEngine(readConfig(isolatedEnv(home.path, env)));
  const mcp = await connectMcp(engine.info);
  return {
    ...engine,
    home: home.path,
    mcp,
    async [Symbol.asyncDispose]() {
      await mcp[Symbol.asyncDispose]();
      await engine[Symbol.asyncDispose]();
      home[Symbol.dispose]();
    },
  };
}
