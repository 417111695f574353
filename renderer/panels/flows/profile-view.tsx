import type { ProfileReport } from '../../../shared/dashboard/flows.ts';
import { plural } from '../../components/format.ts';
import { Section } from '../../components/section.tsx';
import { Place } from './place.tsx';

const MAX_SHOWN = 200;

function Change({ now, before = 0 }: { now: number; before?: number }) {
  if (now === before) return <span className="muted">same</span>;
  return (
    <span className={now > before ? 'danger' : 'success'}>
      {now > before ? `+${now - before}` : `−${before - now}`}
    </span>
  );
}

export function ProfileView({
  report: { app, title, commits, components, against, notes },
}: {
  report: ProfileReport;
}) {
  const longestMs = Math.max(...components.map(({ selfMs = 0 }) => selfMs));
  return (
    <Section isName title={`${title} · ${plural(commits, 'commit')}`}>
      {[...notes, ...(against ? [] : ['Profile the same steps again to see what a change saves.'])].map((note) => (
        <p key={note} className="muted">
          {note}
        </p>
      ))}
      <table className="table">
        <thead>
          <tr>
            <th>Component</th>
            <th className="number">Renders</th>
            {against && <th className="number">Change</th>}
            <th>Own time</th>
            <th>Why</th>
          </tr>
        </thead>
        <tbody>
          {components.slice(0, MAX_SHOWN).map(({ name, place, renders, selfMs, causes, previous }) => (
            <tr key={`${name} ${place}`}>
              <th scope="row">
                {name}
                <Place app={app} place={place} />
              </th>
              <td className="number">{renders}</td>
              {against && (
                <td className="number">
                  <Change now={renders} before={previous?.renders} />
                </td>
              )}
              <td className="one-line">
                {selfMs !== undefined && (
                  <>
                    <meter className="flow-meter" aria-label={`Time in ${name}`} max={longestMs} value={selfMs} />{' '}
                    {selfMs.toFixed(1)} ms
                  </>
                )}
              </td>
              <td>
                <div className="flow-causes">
                  {Object.entries(causes).map(([cause, times]) => (
                    <span key={cause} className="badge">
                      {cause} × {times}
                    </span>
                  ))}
                </div>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {components.length > MAX_SHOWN && (
        <p className="muted">{plural(components.length - MAX_SHOWN, 'more component')} not shown</p>
      )}
    </Section>
  );
}
