import type { UsageReport } from '../../../shared/usage.ts';
import { formatCount } from '../../components/format.ts';

const SHOWN_DAYS = 14;
const DAY_MS = 86_400_000;
const DAY_NAME = new Intl.DateTimeFormat('en', { month: 'short', day: 'numeric', timeZone: 'UTC' });

/** The two weeks up to the last day of use, idle days too. Failed calls are the red part of a column. */
export function DayChart({
  title,
  days,
  measure,
}: {
  title: string;
  days: UsageReport['days'];
  measure: 'calls' | 'tokens';
}) {
  const last = Date.parse(days.at(-1)?.day ?? '1970-01-01');
  const columns = Array.from({ length: SHOWN_DAYS }, (_, index) => {
    const time = last - (SHOWN_DAYS - 1 - index) * DAY_MS;
    const counts = days.find(({ day }) => Date.parse(day) === time);
    return {
      name: DAY_NAME.format(time),
      value: counts?.[measure] ?? 0,
      failures: (measure === 'calls' && counts?.failures) || 0,
    };
  });
  const peak = Math.max(1, ...columns.map(({ value }) => value));
  const describe = ({ name, value, failures }: (typeof columns)[number]) =>
    `${name}: ${value} ${measure}${failures ? `, ${failures} failed` : ''}`;
  return (
    <div className={`card day-chart ${measure}`}>
      <div className="inline">
        <h2 className="grow">{title}</h2>
        <span className="small muted">peak {formatCount(peak)}</span>
      </div>
      <div
        className="day-columns"
        role="img"
        aria-label={`${title}. ${columns
          .filter(({ value }) => value)
          .map(describe)
          .join('; ')}`}
      >
        {columns.map((column) => (
          <span key={column.name} title={describe(column)}>
            <span className="failures" style={{ height: `${(100 * column.failures) / peak}%` }} />
            <span style={{ height: `${(100 * (column.value - column.failures)) / peak}%` }} />
          </span>
        ))}
      </div>
      <div className="inline small muted">
        <span className="grow">{columns[0]?.name}</span>
        {columns.at(-1)?.name}
      </div>
    </div>
  );
}
