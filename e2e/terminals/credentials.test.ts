import { generateKeyPairSync } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { startServer } from '../network/server.ts';
import { scratchFolder } from '../support/scratch.ts';
import { test } from '../support/test.ts';

/** All that an agent can read of a shell line that has run to its end. */
async function outputOf(mcp, line, options = {}) {
  const started = await mcp.call('rc_start', { command: 'sh', args: ['-c', `${line}; echo fin$((1+1))`], ...options });
  const { session_id } = JSON.parse(started);
  const waited = await mcp.call('rc_wait_for', { session_id, pattern: 'fin2' });
  const reads = [mcp.call('rc_read_screen', { session_id }), mcp.call('rc_read_stream', { session_id })];
  return [started, waited, ...(await Promise.all(reads))].join('\n');
}

test('no line of a key that is taller than the terminal is shown', async ({ mcp }) => {
  using folder = scratchFolder();
  const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  for (const format of [{ type: 'pkcs8' }, { type: 'pkcs1', cipher: 'aes-128-cbc', passphrase: 'lantern' }]) {
    const pem = privateKey.export({ format: 'pem', ...format });
    writeFileSync(path.join(folder.path, 'key.pem'), pem);
    for (const line of ['head -n 20 key.pem', 'cat key.pem']) {
      const output = await outputOf(mcp, line, { cwd: folder.path, rows: 10 });
      expect(output).toContain('[secret:private-key-');
      expect(pem.match(/^[\w+/]{64}$/gm).filter((row) => output.includes(row.slice(20, 44)))).toEqual([]);
    }
  }
});

test("curl's headers and cookies are masked", async ({ mcp }) => {
  await using server = await startServer();
  const line = `curl -sv -o /dev/null --noproxy '*' -u ada:lantern -b "sid=$(echo Qw3r | sed 's/.*/&&&/')" ${server.origin}/json`;
  const output = await outputOf(mcp, line);
  expect(output).toMatch(/Authorization: Basic \[secret:[^]*Cookie: sid=\[secret:/);
  expect(output).not.toMatch(/lantern|YWRhOmxhbnRlcm4|Qw3rQw3r/);
});

test('printing the environment masks its credentials and leaves the folder readable', async ({ mcp }) => {
  using folder = scratchFolder();
  const line = 'export DB_PASS=$(echo nretnal | rev); env | grep -E "^(PWD|DB_PASS)="; export -p | grep PWD';
  const output = await outputOf(mcp, line, { cwd: folder.path });
  expect(output).toContain('DB_PASS=[secret:');
  expect(output).not.toMatch(/lantern|PWD=\W{0,2}\[secret/);
  expect(await mcp.call('rc_status')).toContain(path.basename(folder.path));
});
