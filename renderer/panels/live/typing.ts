import { useEffect, useEffectEvent, useState } from 'react';
import { useEngine } from '../../engine/context.tsx';
import type { Hands } from './hands.ts';

const BURST_GAP_MS = 350;

/**
 * Collects keys into bursts. A password waits for Enter, Tab or a click and goes in one piece, because the vault must
 * learn it whole; so does any text until the field is known to be a plain one.
 */
export function useTyping(app: string, hands: Hands) {
  const { link } = useEngine();
  const [text, setText] = useState('');
  const [field, setField] = useState<'plain' | 'secure'>();
  const [isComposing, setComposing] = useState(false);
  const hasText = text !== '';

  function flush() {
    if (text) hands.type(text);
    setText('');
    setField(undefined);
  }
  const findField = useEffectEvent(async () => {
    await hands.finished();
    const focused = (await link.request('screen.elements', { app })).find((element) => element.focused);
    return focused?.secure ? 'secure' : 'plain';
  });
  useEffect(() => {
    let isCurrent = hasText;
    // A screen that cannot be read may hold a password field, so its text waits for Enter.
    if (hasText)
      findField().then(
        (found) => isCurrent && setField(found),
        () => {},
      );
    return () => void (isCurrent = false);
  }, [hasText]);

  const endBurst = useEffectEvent(flush);
  useEffect(() => {
    const timer = text && field === 'plain' && !isComposing ? setTimeout(() => endBurst(), BURST_GAP_MS) : undefined;
    return () => clearTimeout(timer);
  }, [text, field, isComposing]);

  return { text, setText, setComposing, flush, field };
}
