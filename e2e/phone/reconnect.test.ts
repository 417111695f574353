import { EventEmitter, once } from 'node:events';
import net from 'node:net';
import { expect, test, vi } from 'vitest';
import { MetroSocket } from '../../main/phone/debugger/metro-socket.ts';

test.for([
  [true, [2, 4, 8, 16, 32, 64, 120, 120]],
  [false, [2, 2, 2, 2, 2, 2, 2, 2]],
])(
  'with back-off %s, the waits between tries are %j s, and a reload skips one',
  async ([backsOff, seconds], { onTestFinished }) => {
    const refuser = net.createServer((socket) => socket.destroy());
    await once(refuser.listen(0, '127.0.0.1'), 'listening');
    const app = Object.assign(new EventEmitter(), { metro: new URL(`http://127.0.0.1:${refuser.address().port}`) });
    const timers = vi.spyOn(globalThis, 'setTimeout');
    onTestFinished(() => {
      timers.mockRestore();
      app.emit('killed');
      refuser.close();
    });
    const events = new EventEmitter();
    new MetroSocket(app, '/', { onMessage() {}, onLost: () => events.emit('lost'), backsOff: () => backsOff });
    const waits = [];
    for (const _try of seconds) {
      app.emit('loading');
      await once(events, 'lost');
      waits.push(timers.mock.lastCall[1] / 1000);
    }
    expect(waits).toEqual(seconds);
  },
);
