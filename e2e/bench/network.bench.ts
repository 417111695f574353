import { randomBytes } from 'node:crypto';
import { expect, test } from 'vitest';
import { admitRequest } from '../../main/vault/traffic.ts';
import { Vault } from '../../main/vault/vault.ts';
import { inApp, startServer } from '../network/server.ts';
import { startApp } from '../support/app.ts';
import { median, middleOf, record } from './measure.ts';

const MB = 1024 * 1024;

test('redaction with 500 secrets', async () => {
  const vault = new Vault(true);
  const secrets = Array.from({ length: 500 }, (_, at) => randomBytes(12 + (at % 40)).toString('base64url'));
  secrets.forEach((value, at) => vault.add(`secret${at}`, value));
  vault.learnPassword('4821');
  const rows = Array.from({ length: 40_000 }, (_, id) => ({
    id,
    name: `Amber Tumbler ${id}`,
    key: `row-${id}`,
    description: 'A heavy-based glass for slow evenings, wrapped in paper.',
    url: `https://cdn.example.com/${randomBytes(8).toString('hex')}.png`,
    tags: ['glass', 'amber'],
    note: id % 80 ? '' : secrets[id / 80],
  }));
  const text = JSON.stringify(rows);
  const redacted = vault.redact(text);
  expect(secrets.filter((value) => redacted.includes(value))).toEqual([]);
  const speed = async (work) => text.length / MB / ((await median(5, work)) / 1000);
  const ours = await speed(() => vault.redact(text));
  record({
    work: 'redact JSON with 500 known secrets (floor: JSON.parse)',
    ours,
    floor: await speed(() => JSON.parse(text)),
    unit: 'MB/s',
    target: '50 MB/s or more',
    met: ours >= 50,
  });
});

test('redaction of signed URLs', async () => {
  const part = (bytes) => randomBytes(bytes).toString('base64url');
  const timeOf = (count) => {
    const rows = Array.from({ length: count }, (_, id) => ({
      url: `https://cdn.example.com/${id}.png?token=eyJhbGciOiJIUzI1NiJ9.eyJ1cmwiOiJi${part(60)}.${part(32)}`,
    }));
    const responseBody = { text: JSON.stringify(rows) };
    return median(5, () => {
      const vault = new Vault(true);
      const masked = vault.redactData(admitRequest(vault, 'https://api.example.com', { responseBody }));
      expect(masked.responseBody.text).not.toContain('eyJ');
    });
  };
  for (const count of [2000, 20_000]) {
    const [floor, ours] = [await timeOf(count / 10), await timeOf(count)];
    const [many, few] = [count, count / 10].map((each) => each.toLocaleString('en'));
    record({
      work: `mask signed URLs: ${many} (floor: ${few})`,
      ours,
      floor,
      target: 'within 15x',
      met: ours <= 15 * floor,
    });
  }
});

/** The time that the app's thread spends on one XHR, from `open` to `loadend`, with the native side played at once. */
function timeRequests(url, count) {
  const network = require('react-native/Libraries/Network/RCTNetworking').default;
  const { sendRequest } = network;
  const answer = JSON.stringify(Array.from({ length: 100 }, (_, id) => ({ id, name: 'Tumbler' })));
  network.sendRequest = () => {};
  const began = performance.now();
  for (let id = 1; id <= count; id++) {
    const request = new XMLHttpRequest();
    request.open('POST', url);
    request.setRequestHeader('authorization', 'Bearer bench-token-12345');
    request.send('{"operationName":"Load","query":"query Load { items { id name } }"}');
    request.__didCreateRequest(-id);
    request.__didReceiveResponse(
      -id,
      200,
      { 'content-type': 'application/json', 'content-length': answer.length },
      url,
    );
    request.__didReceiveData(-id, answer);
    request.__didCompleteResponse(-id, '', false);
  }
  network.sendRequest = sendRequest;
  return (performance.now() - began) / count;
}

test('capture on the app thread, and the memory that bodies hold', async () => {
  await using app = await startApp({ fixture: 'traffic' });
  await using server = await startServer();
  const { mcp, engine } = app;
  const times = { captured: [], hidden: [] };
  for (let round = 0; round < 7; round++) {
    times.captured.push(await inApp(mcp, timeRequests, `${server.origin}/gql`, 100));
    // Metro's own traffic passes the hooks unrecorded.
    times.hidden.push(await inApp(mcp, timeRequests, `${server.origin}/symbolicate`, 100));
  }
  expect(await mcp.call('get_network_requests', { urlPattern: '/gql', summary: true })).toContain('700 requests');
  const [captured, floor] = [middleOf(times.captured), middleOf(times.hidden)];
  record({
    work: 'app-thread time for one captured request (floor: not captured)',
    ours: captured,
    floor,
    target: 'adds under 1 ms',
    met: captured - floor < 1,
  });

  await mcp.call('network_mock', { action: 'add', url: '/large', body: 'glass '.repeat(170_000) });
  for (let batch = 0; batch < 10; batch++)
    await inApp(
      mcp,
      async (url) => {
        for (let count = 0; count < 10; count++) await traffic.xhr(url);
      },
      `${server.origin}/large`,
    );
  await mcp.call('get_network_requests');
  const held = JSON.stringify(engine.services.timeline.list('request')).length / MB;
  expect(held).toBeGreaterThan(32);
  record({
    work: 'request records held after 100 MB of responses',
    ours: held,
    unit: 'MB',
    target: '64 MB cap',
    met: held <= 64.01,
  });
});
