import { XMLBuilder } from 'fast-xml-parser';
import { mentionsChecksum } from '../../base/checksum.ts';
import type { SaveRule } from '../../base/user-files.ts';

export interface FlowResult {
  name: string;
  file: string;
  durationMs: number;
  /** The steps, one to a line. */
  log: string;
  failure?: string;
  trace?: string;
}

/** Appglass 0.1.0 gave its reports no checksum. */
const isEarlyReport = (text: string) =>
  /^<\?xml [^>]*>\s*<testsuites name="appglass" /.test(text) && !mentionsChecksum(text);

/** A CI server often reads the report as another user. */
export const JUNIT_FILE: SaveRule = {
  format: 'markup',
  mayReplace: (existing) => isEarlyReport(existing.toString()),
  isShared: true,
  hint: "--junit takes the report's name, as in --junit results/junit.xml. Give another, or delete that file.",
};

/** XML 1.0 cannot hold most control characters, even escaped. */
const clean = (text: string) => text.replace(/[^\t\n\r\P{Cc}]|[\uFFFE\uFFFF]|\p{Cs}/gu, '\uFFFD');
const seconds = (ms: number) => (ms / 1000).toFixed(3);

export function toJUnit(results: FlowResult[]): string {
  const totals = {
    '@_name': 'appglass',
    '@_tests': results.length,
    '@_failures': results.filter(({ failure }) => failure).length,
    '@_errors': 0,
    '@_time': seconds(results.reduce((sum, { durationMs }) => sum + durationMs, 0)),
  };
  const testcase = results.map(({ name, file, durationMs, log, failure, trace }) => ({
    '@_name': clean(name),
    '@_classname': clean(file),
    '@_file': clean(file),
    '@_time': seconds(durationMs),
    failure: failure && { '@_message': clean(failure.split('\n').slice(0, 2).join(' ')), '#text': clean(failure) },
    // Jenkins and GitLab link a file that is named this way.
    'system-out': clean(log + (trace ? `\n[[ATTACHMENT|${trace}]]` : '')),
  }));
  const builder = new XMLBuilder({ ignoreAttributes: false, format: true, suppressBooleanAttributes: false });
  return builder.build({
    '?xml': { '@_version': '1.0', '@_encoding': 'UTF-8' },
    testsuites: { ...totals, testsuite: { ...totals, testcase } },
  });
}
