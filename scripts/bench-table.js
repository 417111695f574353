/**
 * @typedef {object} Row
 * @property {string} file
 * @property {string} work
 * @property {string} unit
 * @property {number} ours
 * @property {number} [floor]
 * @property {number} [peer]
 * @property {number} [tokens]
 * @property {number} [peerTokens]
 * @property {string} [target]
 * @property {boolean} [met]
 */

/** @param {number} value */
const rounded = (value) => Number(value.toPrecision(3)).toLocaleString('en-US');

/** @param {Row} row */
function cells({ work, unit, ours, floor, peer, tokens, peerTokens, target, met }) {
  /** @param {number | undefined} value */
  const amount = (value) => (value === undefined ? '' : `${rounded(value)} ${unit}`);
  return [
    work,
    amount(ours),
    amount(floor),
    peer === undefined ? '' : `${amount(peer)} (${rounded(peer / ours)}x)`,
    [tokens, peerTokens].filter((count) => count !== undefined).join(' / '),
    target ? `${target}${met === undefined ? '' : met ? ': met' : ': MISSED'}` : '',
  ];
}

/**
 * The comparison with the peer comes first.
 * @param {Row} row
 */
const placeOf = ({ file }) => (file.startsWith('field.') ? '' : file);

/** @param {Row[]} rows */
export function benchTable(rows) {
  const table = [
    ['Work', 'Appglass', 'Floor', 'Peer', 'Tokens (ours / peer)', 'Target'],
    Array(6).fill('---'),
    ...rows.toSorted((a, b) => placeOf(a).localeCompare(placeOf(b))).map(cells),
  ];
  const widths = table.reduce(
    (widest, row) => row.map((cell, column) => Math.max(cell.length, widest[column] ?? 0)),
    /** @type {number[]} */ ([]),
  );
  return table.map((row) => `| ${row.map((cell, column) => cell.padEnd(widths[column])).join(' | ')} |`).join('\n');
}
