import { setImmediate as nextTurn } from 'node:timers/promises';
import type { ScreenInput } from '../run/protocol.ts';
import { pressKey, typeCharacter } from './keys.ts';
import type { Ui } from './ui.ts';

const BEHIND_MS = 100;

/** Input for a `Ui`. Each call resolves once JS has had its events. */
export function inputOf(ui: Ui): ScreenInput {
  const deliver = async (work: () => void) => {
    work();
    await nextTurn();
  };
  return {
    touch: (phase, finger, at) => deliver(() => ui.touches.handle(phase, finger, at)),
    pressKey: (name, held) => deliver(() => pressKey(ui, name, held)),
    async type(text) {
      // Keys do not wait for JS. Once it has fallen behind, the field has all the rest before JS hears of any.
      let isBehind = false;
      for (const character of text) {
        const began = performance.now();
        typeCharacter(ui, character);
        if (!isBehind) await nextTurn();
        isBehind ||= performance.now() - began > BEHIND_MS;
      }
      await nextTurn();
    },
  };
}
