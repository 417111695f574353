import { unescape } from 'node:querystring';
import { parseJson } from '../../base/parse-json.ts';

/** A lone percent sign stands for itself. */
export const percentDecoded = (text: string): string => (text.includes('%') ? unescape(text) : text);

/** Text that is escaped by rules other than JSON's is left as it is. */
export const unescaped = (text: string): string =>
  text.includes('\\') ? ((parseJson(`"${text}"`) as string | undefined) ?? text) : text;

const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" };

export const withoutEntities = (text: string): string =>
  text.replace(/&(amp|lt|gt|quot|apos);/g, (entity, name: string) => ENTITIES[name] ?? entity);
