import { networkInterfaces } from 'node:os';
import { pathToFileURL } from 'node:url';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { packagePath } from '../../main/base/package.ts';
import { textOf } from '../support/mcp.ts';
import { scratchFolder } from '../support/scratch.ts';

export const PEER = process.env.BENCH_PEER;

/** Any MCP server on stdio, once it has listed its tools. */
export async function startStdioServer(command, args, env) {
  const client = new Client({ name: 'bench', version: '1.0.0' });
  const transport = new StdioClientTransport({ command, args, env, stderr: 'ignore' });
  await client.connect(transport);
  const { tools } = await client.listTools();
  const call = async (name, input = {}) =>
    textOf(await client.callTool({ name, arguments: input }, undefined, { timeout: 120_000 }));
  return { tools, call, pid: transport.pid, [Symbol.asyncDispose]: () => client.close() };
}

export async function startPeer(adbPort) {
  if (
    Object.values(networkInterfaces())
      .flat()
      .some(({ internal }) => !internal)
  )
    throw new Error('The peer runs only in a loopback-only network namespace: use npm run bench -- --peer COMMAND.');
  const home = scratchFolder();
  const [command, ...args] = PEER.split(' ');
  const preload = pathToFileURL(packagePath('e2e', 'bench', 'refuse-fetch.mjs')).href;
  const env = {
    PATH: process.env.PATH,
    HOME: home.path,
    TMPDIR: home.path,
    EXECBRO_TELEMETRY: 'false',
    NODE_OPTIONS: `--import=${preload}`,
    ANDROID_ADB_SERVER_PORT: String(adbPort),
  };
  const peer = await startStdioServer(command, args, env);
  return {
    ...peer,
    async [Symbol.asyncDispose]() {
      await peer[Symbol.asyncDispose]();
      home[Symbol.dispose]();
    },
  };
}
