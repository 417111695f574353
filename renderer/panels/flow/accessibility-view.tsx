import type { AccessibilityReport } from '../../../shared/dashboard/flow.ts';
import { plural } from '../../components/format.ts';
import { Section } from '../../components/section.tsx';

export function AccessibilityView({ report: { title, controls, findings } }: { report: AccessibilityReport }) {
  return (
    <Section title={`${title} · ${plural(controls, 'control')} checked`}>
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
                <td className="mono">{place ?? 'not known'}</td>
              </tr>
            ))}
          </tbody>
        </table>
      ) : (
        <p className="success">Every control on this screen has a label and is large enough to touch.</p>
      )}
    </Section>
  );
}
