import { once } from 'node:events';
import net from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { ToolError } from '../../../base/errors.ts';
import { judgeLostApp } from './lost-app.ts';

const failure = (code) => new ToolError(code, 'It did not answer.', { hint: '' });
const appThatIs = (state, identity = { kind: 'web' }) => ({ deviceId: 'd', device: {}, runtime: { state, identity } });
const verdictOf = async (code, app) => (await judgeLostApp(failure(code), app)).verdict;

test('an app that froze has crashed', async () => {
  expect(await verdictOf('app_unresponsive', appThatIs('connected'))).toBe('crashed');
});

test('an app that disconnected has crashed, unless its Metro or its device went with it', async () => {
  const metro = net.createServer((socket) => socket.destroy()).listen(0, '127.0.0.1');
  onTestFinished(() => void metro.close());
  await once(metro, 'listening');
  const app = appThatIs('disconnected', { kind: 'react-native', origin: `http://127.0.0.1:${metro.address().port}` });
  expect(await verdictOf('app_gone', app)).toBe('crashed');
  await expect(verdictOf('app_gone', { ...app, device: undefined })).rejects.toMatchObject({ code: 'app_gone' });
  await once(metro.close(), 'close');
  await expect(verdictOf('app_gone', app)).rejects.toMatchObject({ code: 'app_gone' });
});

test.for(['yielded', 'released'])('a debugger that was %s ends the sweep, with no verdict', async (state) => {
  await expect(verdictOf('app_gone', appThatIs(state))).rejects.toMatchObject({ code: 'app_gone' });
});

test.for(['app_reloaded', 'app_refused', 'app_gone'])('%s from a live app leaves the fault untested', async (code) => {
  expect(await verdictOf(code, appThatIs('connected'))).toBe('untested');
});

test('any other error is passed on', async () => {
  await expect(verdictOf('app_paused', appThatIs('connected'))).rejects.toMatchObject({ code: 'app_paused' });
  await expect(judgeLostApp(new TypeError('ours'), appThatIs('disconnected'))).rejects.toThrow('ours');
});
