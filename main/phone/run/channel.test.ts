import { MessageChannel } from 'node:worker_threads';
import { expect, onTestFinished, test } from 'vitest';
import { answerAtOnce, Channel } from './channel.ts';

function open() {
  const { port1, port2 } = new MessageChannel();
  const channel = new Channel(port1, {});
  onTestFinished(() => channel.close());
  return { channel, port: port2 };
}

const fail = () => {
  throw new Error('no bundle');
};

test('messages arrive in order, and a question gets its value or its error', async () => {
  const { channel, port } = open();
  const heard = [];
  void new Channel(port, { note: (word) => heard.push(word), list: async () => [...heard], fail });
  channel.tell('note', 'one');
  void channel.ask('note', 'two');
  channel.tell('note', 'three');
  expect(await channel.ask('list')).toEqual(['one', 'two', 'three']);
  await expect(channel.ask('fail')).rejects.toThrow('no bundle');
});

test('a closed channel answers undefined, to open questions too', async () => {
  const { channel } = open();
  const waiting = channel.ask('start');
  channel.close();
  expect([await waiting, await channel.ask('start')]).toEqual([undefined, undefined]);
});

test('a screen read is answered without a turn of the event loop, and its pixels are moved', async () => {
  const { channel, port } = open();
  const pixels = new ArrayBuffer(8);
  const serve = answerAtOnce(port, { pixels: () => pixels, fail });
  const answer = channel.ask('pixels');
  serve();
  expect(pixels.byteLength).toBe(0);
  expect((await answer).byteLength).toBe(8);
  await expect(channel.ask('fail')).rejects.toThrow('no bundle');
});
