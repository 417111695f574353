import { useVirtualizer } from '@tanstack/react-virtual';
import { useEffect, useRef } from 'react';
import type { Still } from '../../../shared/film.ts';
import { formatTime } from '../../components/format.ts';
import { useEngine, useEngineState, useEntries, useIsTrace } from '../../engine/context.tsx';
import { useImage } from '../../engine/use-image.ts';
import type { Moment } from './moment.ts';

const THUMB_HEIGHT_PX = 64;
const GAP_PX = 6;

function Thumbnail({ still }: { still: Still }) {
  const source = useImage(still.id);
  return source && <img src={source} alt="" decoding="async" draggable={false} />;
}

/** The kept screens of one app, oldest first, over a slider whose last stop is the present. */
export function Filmstrip({ moment }: { moment: Moment }) {
  const { store } = useEngine();
  const stills = useEngineState((state) => state.stills).filter(({ app }) => app === moment.app);
  const isTrace = useIsTrace();
  const failed = new Set(
    useEntries('call')
      .filter(({ status }) => status === 'failed')
      .map(({ id }) => id),
  );
  const scroller = useRef<HTMLDivElement>(null);
  const { width = 1, height = 1 } = stills.at(-1)?.space ?? {};
  const stepPx = Math.round((THUMB_HEIGHT_PX * width) / height) + GAP_PX;
  const strip = useVirtualizer({
    horizontal: true,
    count: stills.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => stepPx,
    overscan: 4,
    useFlushSync: false,
  });
  const position = moment.still ? stills.indexOf(moment.still) : stills.length;
  const stripWidth = strip.scrollRect?.width;
  useEffect(() => strip.measure(), [strip, stepPx]);
  useEffect(() => {
    const element = scroller.current;
    element?.scrollTo({
      left: Math.min(position * stepPx, Math.max(element.scrollLeft, (position + 1) * stepPx - element.clientWidth)),
    });
  }, [position, stepPx, stripWidth]);
  const select = (index: number) => store.setState({ selectedEntry: stills[index]?.id });

  const [first] = stills;
  if (!first) return null;
  const positionLabel = moment.still ? formatTime(moment.still.time) : moment.isPresent ? 'now' : '';
  return (
    <div className="filmstrip" role="group" aria-label="Filmstrip">
      <div ref={scroller} className="film" tabIndex={0} role="group" aria-label="Kept screens">
        <div style={{ width: stills.length * stepPx, height: THUMB_HEIGHT_PX }}>
          {strip.getVirtualItems().map(({ index, start }) => {
            const still = stills[index];
            return (
              still && (
                <button
                  key={still.id}
                  type="button"
                  tabIndex={-1}
                  className={failed.has(still.after[0] ?? '') ? 'failed' : undefined}
                  style={{ left: start, width: stepPx - GAP_PX }}
                  aria-label={`Screen at ${formatTime(still.time)}`}
                  title={formatTime(still.time)}
                  aria-current={index === position}
                  onClick={() => select(index)}
                >
                  <Thumbnail still={still} />
                </button>
              )
            );
          })}
        </div>
      </div>
      <div className="scrubber small muted">
        <span className="number">{formatTime(first.time)}</span>
        <input
          type="range"
          aria-label="Scrub through time"
          aria-valuetext={positionLabel}
          min={0}
          max={stills.length - (isTrace ? 1 : 0)}
          value={position}
          onChange={({ target }) => select(target.valueAsNumber)}
        />
        <span className="number">{positionLabel}</span>
      </div>
    </div>
  );
}
