import { setImmediate as nextTurn } from 'node:timers/promises';
import type { ScreenInput } from '../run/protocol.ts';
import { pressKey, typeCharacter } from './keys.ts';
import type { Ui } from './ui.ts';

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
      for (const character of text) await deliver(() => typeCharacter(ui, character));
    },
  };
}
