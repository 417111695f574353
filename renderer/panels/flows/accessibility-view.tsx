import type { AccessibilityReport } from '../../../shared/dashboard/flows.ts';
import { plural } from '../../components/format.ts';
import { Section } from '../../components/section.tsx';
import { Place } from './place.tsx';

export function AccessibilityView({ report: { app, title, controls, findings } }: { report: AccessibilityReport }) {
  return (
    <Section isName title={`${title} · ${plural(controls, 'control')} checked`}>
      {findings.length ? (
        <table className="table">
          <thead>
            <tr>
              <th>Control</th>
              <th>Problem</th>
              <th>Source</th>
            </tr>
          </thead>
          <tbody>
            {findings.map(({ element, problem, place }) => (
              <tr key={element}>
                <th scope="row" className="mono">
                  {element}
                </th>
                <td>{problem}</td>
                <td>{place ? <Place app={app} place={place} /> : 'not known'}</td>
              </tr>
            ))}
          </tbody>
        </table>
      ) : (
        <p className={controls ? 'success' : 'muted'}>
          {controls
            ? 'Every control in sight has a label and is large enough to touch.'
            : 'No control is in sight, so nothing was checked.'}
        </p>
      )}
    </Section>
  );
}
