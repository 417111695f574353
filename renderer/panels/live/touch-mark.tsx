import type { Size } from '../../../shared/geometry.ts';
import type { CallTarget } from '../../../shared/timeline/call.ts';

/** The outline of what an action aimed at, and where its finger went. */
export function TouchMark({
  target: { frame, path = [] },
  space,
  fades = false,
}: {
  target: CallTarget;
  space: Size;
  fades?: boolean;
}) {
  const unit = Math.min(space.width, space.height) / 100;
  const end = path.at(-1);
  return (
    <g className={fades ? 'touch-mark fades' : 'touch-mark'}>
      {frame && <rect x={frame.x} y={frame.y} width={frame.width} height={frame.height} rx={1.5 * unit} />}
      {path.length > 1 && <polyline points={path.map(({ x, y }) => `${x},${y}`).join(' ')} strokeWidth={2 * unit} />}
      {end && <circle className="halo" cx={end.x} cy={end.y} r={5 * unit} />}
      {end && <circle className="finger" cx={end.x} cy={end.y} r={2 * unit} />}
    </g>
  );
}
