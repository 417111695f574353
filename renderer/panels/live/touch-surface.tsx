import { useRef, useState, type KeyboardEvent, type PointerEvent, type WheelEvent } from 'react';
import type { Frame } from '../../../shared/dashboard/live.ts';
import type { Point, Size } from '../../../shared/geometry.ts';
import { LONG_PRESS_MS } from '../../../shared/settling.ts';
import { Problem } from '../../components/form.tsx';
import { isOn, pointOf, ScreenPicture } from '../../components/phone-screen.tsx';
import { useEntries } from '../../engine/context.tsx';
import type { Hands } from './hands.ts';
import { TouchMark } from './touch-mark.tsx';
import { useTyping } from './typing.ts';

/** A share of the screen's width: a press that moves less is a tap. */
const TAP_SLOP = 0.025;
const MIN_SWIPE_MS = 100;
const MAX_GESTURE_MS = 3000;
/** A turn of the wheel sends many events, and becomes one swipe when they stop. */
const WHEEL_END_MS = 120;
const WHEEL_SWIPE_MS = 300;
/** A shorter swipe could be taken for a tap. A share of the screen's width. */
const MIN_WHEEL_SWIPE = 0.1;
const SHOWN_TOUCHES = 3;

const clamp = (value: number, min: number, max: number) => Math.min(max, Math.max(min, value));
const within = ({ width, height }: Size, { x, y }: Point) => ({
  x: clamp(x, 0, width - 1),
  y: clamp(y, 0, height - 1),
});

export function TouchSurface({ frame: { app, space, jpegBase64 }, hands }: { frame: Frame; hands: Hands }) {
  const [shownSince] = useState(Date.now);
  const touches = useEntries('call')
    .filter((call) => call.target && call.app === app && call.time >= shownSince)
    .slice(-SHOWN_TOUCHES);
  const [drag, setDrag] = useState<{ from: Point; to: Point; began: number }>();
  const keyboard = useRef<HTMLInputElement>(null);
  const wheel = useRef<Point & { timer?: number }>({ x: 0, y: 0 });
  const typing = useTyping(app, hands);

  function press(event: PointerEvent<SVGSVGElement>) {
    const from = pointOf(event);
    if (event.button !== 0 || !isOn(space, from)) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    keyboard.current?.focus();
    typing.flush();
    setDrag({ from, to: from, began: event.timeStamp });
  }
  function release(event: PointerEvent<SVGSVGElement>) {
    if (!drag) return;
    setDrag(undefined);
    const { from, began } = drag;
    const to = within(space, pointOf(event));
    const heldMs = clamp(Math.round(event.timeStamp - began), MIN_SWIPE_MS, MAX_GESTURE_MS);
    if (Math.hypot(to.x - from.x, to.y - from.y) > TAP_SLOP * space.width) hands.swipe(from, to, heldMs);
    else hands.tap(from, heldMs >= LONG_PRESS_MS ? heldMs : undefined);
  }
  function turn(event: WheelEvent<SVGSVGElement>) {
    const from = pointOf(event);
    if (!isOn(space, from)) return;
    const scale = event.currentTarget.getScreenCTM()?.a ?? 1;
    const [x, y] = [wheel.current.x + event.deltaX / scale, wheel.current.y + event.deltaY / scale];
    clearTimeout(wheel.current.timer);
    const timer = setTimeout(() => {
      wheel.current = { x: 0, y: 0 };
      const to = within(
        space,
        Math.abs(x) > Math.abs(y) ? { ...from, x: Math.round(from.x - x) } : { ...from, y: Math.round(from.y - y) },
      );
      if (Math.hypot(to.x - from.x, to.y - from.y) > MIN_WHEEL_SWIPE * space.width)
        hands.swipe(from, to, WHEEL_SWIPE_MS);
    }, WHEEL_END_MS);
    wheel.current = { x, y, timer };
  }
  function onKeyDown({ key, currentTarget, nativeEvent }: KeyboardEvent<HTMLInputElement>) {
    if (nativeEvent.isComposing) return;
    if (key === 'Escape') currentTarget.blur();
    if (key === 'Backspace' && !typing.text) hands.press('DEL');
    if (key !== 'Enter') return;
    typing.flush();
    hands.press('ENTER');
  }

  return (
    <>
      <ScreenPicture
        className="phone-screen touchable"
        aria-label="The app's screen"
        href={`data:image/jpeg;base64,${jpegBase64}`}
        space={space}
        onMouseDown={(event) => event.preventDefault()}
        onPointerDown={press}
        onPointerUp={release}
        onWheel={turn}
        onPointerCancel={() => setDrag(undefined)}
        onPointerMove={(event) => drag && setDrag({ ...drag, to: within(space, pointOf(event)) })}
      >
        {touches.map(({ id, target }) => target && <TouchMark key={id} target={target} space={space} fades />)}
        {drag && <TouchMark target={{ path: [drag.from, drag.to] }} space={space} />}
      </ScreenPicture>
      <div className="stage-foot">
        <Problem text={hands.problem} />
        <input
          ref={keyboard}
          className={`field ${typing.field === 'plain' ? '' : 'masked'}`}
          aria-label="Type on the app's screen"
          placeholder="Click, drag or type to take over"
          autoComplete="off"
          spellCheck={false}
          value={typing.text}
          onChange={({ target }) => typing.setText(target.value)}
          onKeyDown={onKeyDown}
          onBlur={typing.flush}
          onCompositionStart={() => typing.setComposing(true)}
          onCompositionEnd={() => typing.setComposing(false)}
        />
      </div>
    </>
  );
}
