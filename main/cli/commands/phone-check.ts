import { escapeControls } from '../../../shared/controls.ts';
import { checkProject, type Findings } from '../../phone/linking/check.ts';

const NAMES_PER_KIND = 4;

function listed(kind: string, names: string[]): string[] {
  const shown = names.slice(0, NAMES_PER_KIND).map((name) => name.replace(/^ViewManagerAdapter_/, ''));
  const more = names.length > shown.length ? ` and ${names.length - shown.length} more` : '';
  return names.length ? [`${kind} ${shown.join(', ')}${more}`] : [];
}

function report({ blockers, warnings, served, lacking }: Findings): string[] {
  const section = (title: string, lines: string[]) =>
    lines.length ? [title, ...lines.map((line) => `  ${line}`), ''] : [];
  const gaps = lacking.map(({ package: name, modules, views, isPartial }) => {
    const parts = [...listed('modules', modules), ...listed('views', views)];
    return `${name}${isPartial ? ' (in part)' : ''}: ${parts.join('; ')}`;
  });
  return [
    ...section('The phone or a stand-in has code for:', served.length ? [served.join(', ')] : []),
    ...section('It lacks these. Their views are placeholders, and a call that must return a value fails:', gaps),
    ...section('Warnings:', warnings),
    ...section('The app would not boot:', blockers),
    ...(blockers.length
      ? []
      : ["Nothing in the project's packages or config keeps it from booting. The app itself was not run."]),
  ];
}

/** Prints what a project needs that the phone lacks, and answers whether it can boot. */
export async function printCheck(project: string, cacheFolder: string): Promise<boolean> {
  const findings = await checkProject(project, cacheFolder);
  console.log(escapeControls(report(findings).join('\n').trimEnd()));
  return findings.blockers.length === 0;
}
