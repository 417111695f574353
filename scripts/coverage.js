import { readFileSync } from 'node:fs';
import path from 'node:path';
import { ROOT } from './setup.js';

/** @param {string[]} parts */
const read = (...parts) => readFileSync(path.resolve(ROOT, ...parts), 'utf8');

/**
 * The tools that no test called with success, and the arguments of execbro's and agentic-rc's tools that no test passed.
 * @param {string} callsFile one JSON line for each call of the tests' MCP client
 */
export function untestedSurface(callsFile) {
  /** @type {{ tool: string, args: string[], ok: boolean }[]} */
  const calls = (read(callsFile).match(/.+/g) ?? []).map((line) => JSON.parse(line));
  const covered = new Set(
    calls.flatMap(({ tool, args, ok }) => [...(ok ? [tool] : []), ...args.map((arg) => `${tool}.${arg}`)]),
  );
  /** @type {Record<string, string>} */
  const contract = JSON.parse(read('e2e', 'ship', 'contract.json'));
  const wanted = [
    ...(read('docs', 'tools.md').match(/(?<=^### )\w+/gm) ?? []),
    ...Object.entries(contract).flatMap(([tool, args]) => (args.match(/\w+/g) ?? []).map((arg) => `${tool}.${arg}`)),
  ];
  return wanted.filter((name) => !covered.has(name));
}
