import { History, ImageOff, Radio } from 'lucide-react';
import type { Still } from '../../../shared/film.ts';
import type { Entry } from '../../../shared/timeline/entry.ts';
import { EmptyState } from '../../components/empty-state.tsx';
import { formatTime } from '../../components/format.ts';
import { ScreenPicture } from '../../components/phone-screen.tsx';
import { useEngine, useIsTrace } from '../../engine/context.tsx';
import { useImage } from '../../engine/use-image.ts';
import { Mirror } from './mirror.tsx';
import type { Moment } from './moment.ts';
import { TouchMark } from './touch-mark.tsx';

/** A kept screen, with the touch of `call` if it landed on this one. */
export function StillPicture({ still, call, label }: { still: Still; call?: Entry<'call'>; label: string }) {
  return (
    <ScreenPicture aria-label={label} href={useImage(still.id)} space={still.space}>
      {call?.target && still.before.includes(call.id) && <TouchMark target={call.target} space={still.space} />}
    </ScreenPicture>
  );
}

/** The app's screen: mirrored in the present, or kept from the selected moment. */
export function Stage({ moment: { isPresent, app, call, still } }: { moment: Moment }) {
  const { store } = useEngine();
  const isTrace = useIsTrace();
  if (isPresent) return <Mirror key={app} />;
  const relation =
    call && still?.before.includes(call.id) ? 'Before' : call && still?.after.includes(call.id) ? 'After' : 'Seen';
  return (
    <div className="pane stage">
      <div className="toolbar">
        <History size={15} className="muted" aria-hidden />
        <span className="grow one-line">
          {still ? (
            <>
              <strong>{relation}</strong> <span className="muted">{formatTime(still.time)}</span>
            </>
          ) : (
            'No picture'
          )}
        </span>
        {!isTrace && (
          <button type="button" className="button" onClick={() => store.setState({ selectedEntry: undefined })}>
            <Radio size={14} aria-hidden /> Back to now
          </button>
        )}
      </div>
      {still ? (
        <StillPicture still={still} call={call} label={`The screen at ${formatTime(still.time)}`} />
      ) : (
        <EmptyState icon={ImageOff} title="No screen was kept">
          Screens are kept while the dashboard is in sight. Turn on Keep every screen in the top bar to have them all.
        </EmptyState>
      )}
    </div>
  );
}
