import { localPoint } from '../../ui/geometry.ts';
import { TOUCH_SLOP } from '../../ui/touch.ts';
import { STATE, type Handler, type Recognizer } from './handler.ts';

const DIRECTION = { right: 1, left: 2, up: 4, down: 8 };
const FLING = { minSpeed: 700, withinMs: 800 };
const ROTATION_SLOP = Math.PI / 36;

/** Whether the drag has left the range that `activeOffset` or `failOffset` gives on either axis. */
const isPast = ({ config, translation }: Handler, kind: 'active' | 'fail') =>
  (['X', 'Y'] as const).some((axis) => {
    const moved = axis === 'X' ? translation.x : translation.y;
    return (
      moved < (config[`${kind}Offset${axis}Start`] ?? -Infinity) ||
      moved > (config[`${kind}Offset${axis}End`] ?? Infinity)
    );
  });

const turnOf = ({ span, firstSpan }: Handler) => {
  const turn = (span?.angle ?? 0) - (firstSpan?.angle ?? 0);
  return span ? Math.atan2(Math.sin(turn), Math.cos(turn)) : 0;
};
const middleOf = ({ view, centre }: Handler) => (view ? localPoint(view, centre) : centre);
const endWithSecondFinger = (handler: Handler) => void (handler.state === STATE.active && handler.finish());

const pan: Recognizer = {
  down(handler) {
    if (handler.config.activateAfterLongPress) handler.after(handler.config.activateAfterLongPress, handler.activate);
  },
  move(handler) {
    const { config, distance, fingers } = handler;
    if (handler.state !== STATE.began) return;
    const hasOwnRange = Object.keys(config).some((key) => key.startsWith('activeOffset'));
    if (
      isPast(handler, 'fail') ||
      fingers.size > (config.maxPointers ?? Infinity) ||
      (config.activateAfterLongPress && distance > TOUCH_SLOP)
    )
      handler.fail();
    else if (
      fingers.size >= (config.minPointers ?? 1) &&
      (isPast(handler, 'active') || distance >= (config.minDist ?? (hasOwnRange ? Infinity : TOUCH_SLOP)))
    )
      handler.activate();
  },
  fields: ({ translation, velocity }) => ({
    translationX: translation.x,
    translationY: translation.y,
    velocityX: velocity.x,
    velocityY: velocity.y,
  }),
};

const tap: Recognizer = {
  outlastsFingers: true,
  down: (handler) => handler.after(handler.config.maxDurationMs ?? 500, handler.fail),
  move(handler) {
    const { config, translation, distance } = handler;
    if (
      distance > (config.maxDist ?? Infinity) ||
      Math.abs(translation.x) > (config.maxDeltaX ?? Infinity) ||
      Math.abs(translation.y) > (config.maxDeltaY ?? Infinity)
    )
      handler.fail();
  },
  up(handler) {
    if (handler.fingers.size > 1) return;
    if (++handler.taps < (handler.config.numberOfTaps ?? 1))
      return handler.after(handler.config.maxDelayMs ?? 200, handler.fail);
    handler.after(Infinity, handler.fail);
    handler.activate();
    if (!handler.isWaiting) handler.finish();
  },
};

const fling: Recognizer = {
  down: (handler) => handler.after(FLING.withinMs, handler.fail),
  move(handler) {
    const { x, y } = handler.velocity;
    const heading =
      Math.abs(x) > Math.abs(y) ? (x > 0 ? DIRECTION.right : DIRECTION.left) : y > 0 ? DIRECTION.down : DIRECTION.up;
    if (Math.hypot(x, y) > FLING.minSpeed && heading & (handler.config.direction ?? DIRECTION.right))
      handler.activate();
  },
};

export const RECOGNIZERS: Record<string, Recognizer> = {
  PanGestureHandler: pan,
  TapGestureHandler: tap,
  FlingGestureHandler: fling,
  LongPressGestureHandler: {
    down: (handler) => handler.after(handler.config.minDurationMs ?? 500, handler.activate),
    move: (handler) => void (handler.distance > (handler.config.maxDist ?? 10) && handler.fail()),
    fields: ({ beganAt }) => ({ duration: performance.now() - beganAt }),
  },
  PinchGestureHandler: {
    move: (handler) =>
      void (
        handler.span &&
        Math.abs(handler.span.length - (handler.firstSpan?.length ?? 0)) > TOUCH_SLOP &&
        handler.activate()
      ),
    up: endWithSecondFinger,
    fields: (handler) => ({
      scale: (handler.span?.length ?? 1) / (handler.firstSpan?.length || 1),
      focalX: middleOf(handler).x,
      focalY: middleOf(handler).y,
      velocity: 0,
    }),
  },
  RotationGestureHandler: {
    move: (handler) => void (Math.abs(turnOf(handler)) > ROTATION_SLOP && handler.activate()),
    up: endWithSecondFinger,
    fields: (handler) => ({
      rotation: turnOf(handler),
      anchorX: middleOf(handler).x,
      anchorY: middleOf(handler).y,
      velocity: 0,
    }),
  },
  /** A button presses when the finger lifts. A scroll view scrolls by itself, and claims nothing. */
  NativeViewGestureHandler: {
    move: (handler) => void (handler.distance > TOUCH_SLOP && handler.fail()),
    up: (handler) => void (handler.view?.name === 'RNGestureHandlerButton' && handler.activate()),
  },
};
