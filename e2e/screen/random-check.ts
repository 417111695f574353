// Holds what the tools say of a random screen against the app's own handlers and the phone's pixels.
import { expect } from 'vitest';
import { drive } from '../phone/phone.ts';
import { numberOf, randomScreen } from './random-screens.ts';

const REFUSALS = ['blocked', 'disabled', 'off_screen', 'not_found'];
/** A refusal waits a second for the way to clear, so only four screens in so many have a second tap. */
const SECOND_TAP_ODDS = 12;

const lineOf = (node) => (node ? [node, ...lineOf(node.parent)] : []);

/** How many pixels have each node's colour. */
async function countColours(phone) {
  const raw = await phone.service('exec:screencap');
  const counts = new Map();
  for (let at = 16, last = -1, number; at < raw.length; at += 4) {
    const pixel = raw.readUInt32LE(at);
    if (pixel !== last) number = numberOf(raw[at], raw[at + 1], raw[at + 2]);
    last = pixel;
    if (number !== undefined) counts.set(number, (counts.get(number) ?? 0) + 1);
  }
  return { counts, width: raw.readUInt32LE(0) };
}

/** The nodes that have a line of their own, with the point that the line gives. */
function listedIn(screen, all) {
  return screen.split('\n').flatMap((line) => {
    const id = /^e\d+ (?:text "(t\d+)"|(?:button|link) .*?#([bp]\d+))/.exec(line)?.slice(1).find(Boolean);
    const [, x, y] = /\((\d+),(\d+)\)/.exec(line) ?? [];
    return id ? { node: all.find((node) => node.id === id), at: x && { x: Number(x), y: Number(y) } } : [];
  });
}

/** Checks the screen of one seed, and adds to `totals` what it checked. */
export async function checkRandomScreen({ mcp, phone: { address } }, seed, totals) {
  const phone = drive(address);
  const { props, all, dice } = randomScreen(seed);
  const run = (expression) => mcp.json('execute_in_app', { expression });
  const count = (what, by = 1) => (totals[what] = (totals[what] ?? 0) + by);
  /** The handlers that should have run so far, and what the tools said on the way. */
  const expected = [];
  const said = [`seed ${seed}`];

  /** Looks for each listed element in the pixels, and touches each listed point with no help from the tools. */
  async function checkListing() {
    const [screen, { counts, width }] = await Promise.all([mcp.call('get_screen_state'), countColours(phone)]);
    said.push(screen);
    const listed = listedIn(screen, all);
    const isDrawn = (node) => all.some((other) => counts.has(other.number) && lineOf(other).includes(node));
    const undrawn = listed.filter(({ node }) => !isDrawn(node)).map(({ node }) => node.id);
    expect(undrawn, `listed, but not drawn: ${said.join('\n')}`).toEqual([]);
    count('drawn', listed.length);

    const scale = width / Number(/ (\d+)x\d+/.exec(screen)[1]);
    const points = listed.filter(({ node, at }) => at && !node.props.disabled);
    if (points.length)
      await phone.shell(points.map(({ at }) => `input tap ${at.x * scale} ${at.y * scale}`).join('; '));
    expected.push(...points.map(({ node }) => node.id));
    count('points', points.length);
    return listed.map(({ node }) => node);
  }

  async function checkTap(node, mustSucceed = false) {
    const { text, code } = await mcp
      .call('tap', { [node.type === 'text' ? 'text' : 'testID']: node.id, strategy: 'fiber' })
      .then(
        (receipt) => ({ text: receipt }),
        (error) => error,
      );
    said.push(`tap ${node.id}: ${text}`);
    // A text that is listed lies in no button, so its tap can only be refused or have no effect.
    if (node.type === 'text') expect([...REFUSALS, 'no_effect'], said.join('\n')).toContain(code);
    else if (code) expect(mustSucceed ? [] : REFUSALS, said.join('\n')).toContain(code);
    else expected.push(node.id);
    count(code ? 'refused' : 'tapped');
    return text;
  }

  await run(`new Promise((done) => show('Random', JSON.parse(${JSON.stringify(JSON.stringify(props))}), done))`);
  const listed = await checkListing();
  const controls = all.filter(({ type, props: own }) => type === 'paragraph' || (type === 'button' && !own.disabled));
  const pick = (nodes, roll) => nodes[roll % nodes.length];
  const inSight = pick(
    controls.filter((node) => listed.includes(node)),
    dice[0],
  );
  if (inSight) await checkTap(inSight, expected.includes(inSight.id));

  const unlisted = controls.filter((node) => !listed.includes(node));
  const rows = unlisted.filter(({ parent, style }) => /scroll|list/.test(parent?.type) && !style.pointerEvents);
  const words = listed.filter(({ type }) => type === 'text');
  const other = pick([unlisted, rows, rows, words][dice[1] % SECOND_TAP_ODDS] ?? [], dice[2]);
  if (other && (await checkTap(other)).includes('scrolled to it')) {
    await checkListing();
    count('scrolled');
  }
  expect(await run('pressed'), `handlers: ${said.join('\n')}`).toEqual(expected);
  count('screens');
}
