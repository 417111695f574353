// A list that is keyed by position, or that recycles its rows, shows one item after another in the same views.
// This notices when a row has come to stand for another item, so that a ref never passes from one to the next.
import type { ScreenElement } from '../../../shared/screen.ts';
import type { Fiber } from '../react/fiber.ts';

interface Row {
  /** How many times it has changed its item. */
  turn: number;
  words: string[];
  itemId?: string;
  /** The words that no other row of its list had. */
  ownWords: string[];
}

interface List {
  /** Its rows at the last read, by the words that each alone had. */
  owners: Map<string, Row>;
}

/** A row as one read finds it. */
interface Sighting {
  row: Row;
  list: List;
  outer?: Sighting;
  words: string[];
  itemId?: string;
}

const HAS_LETTERS = /[^\s\d!-@[-`{-~]/;

/** A row of a recycling list, or one whose key is made of its position. */
function mayChangeItem({ key, index: place, memoizedProps: props }: Fiber): boolean {
  // React gives such keys to the children that are written out one by one.
  if (key === null || (key.startsWith('.') && !key.includes('$'))) return false;
  const isCell = typeof props?.index === 'number' && props.item !== undefined;
  // React Native's own lists recycle nothing. They number the rows of a section, and the columns of a grid, after a colon.
  if (isCell && (props.cellKey === undefined || /:\d+$/.test(key))) return true;
  const index = isCell ? Number(props.index) : place;
  const numbers = key.split(/[^a-z\d]+/i).map((part) => Number(/^[a-z]*(\d+)$/.exec(part)?.[1]));
  return numbers.includes(index) || numbers.includes(index + 1);
}

function itemIdOf({ memoizedProps: props }: Fiber): string | undefined {
  const item = props?.item;
  const id: unknown = item instanceof Object ? Object.getOwnPropertyDescriptor(item, 'id')?.value : undefined;
  return typeof id === 'string' || typeof id === 'number' ? String(id) : undefined;
}

/** A row that is edited keeps a name of its own, and trades no words with its neighbours. */
function hasOtherItem(
  { row, words, itemId }: Sighting,
  ownersBefore: Map<string, Row>,
  ownersNow: Map<string, Row>,
): boolean {
  if (itemId !== undefined && row.itemId !== undefined && itemId !== row.itemId) return true;
  const lost = row.words.filter((word) => !words.includes(word));
  const gained = words.filter((word) => !row.words.includes(word));
  const isAnothers = (word: string, owners: Map<string, Row>) => (owners.get(word) ?? row) !== row;
  if (gained.some((word) => isAnothers(word, ownersBefore) && ownersNow.get(word) === row)) return true;
  if (lost.some((word) => row.ownWords.includes(word) && isAnothers(word, ownersNow))) return true;
  if (!lost.length || (itemId !== undefined && itemId === row.itemId)) return false;
  return !row.ownWords.some((word) => words.includes(word));
}

/** The rows by the words that each alone has. Bare numbers, such as ranks and counts, name nothing. */
function ownersOf(sightings: Sighting[]): Map<string, Row> {
  const owners = new Map<string, Row>();
  const shared = new Set<string>();
  for (const { row, words } of sightings)
    for (const word of words)
      if ((owners.get(word) ?? row) !== row) shared.add(word);
      else if (HAS_LETTERS.test(word)) owners.set(word, row);
  shared.forEach((word) => owners.delete(word));
  return owners;
}

export class Rows {
  /** By fiber. React keeps two for each component, and uses them in turn. */
  private readonly rows = new WeakMap<Fiber, Row>();
  private readonly lists = new WeakMap<Fiber, List>();

  /** Gives a new `identity` to the elements of each row that has changed its item since the last read. */
  identify(elements: ScreenElement[], fiberOf: (element: ScreenElement) => Fiber | undefined): void {
    const byFiber = new Map<Fiber, Sighting | undefined>();
    const byRow = new Map<Row, Sighting>();
    const sightingAround = (fiber: Fiber): Sighting | undefined => {
      if (byFiber.has(fiber)) return byFiber.get(fiber);
      const outer = fiber.return ? sightingAround(fiber.return) : undefined;
      let sighting = outer;
      if (fiber.return && mayChangeItem(fiber)) {
        const row = kept(this.rows, fiber, () => ({ turn: 0, words: [], ownWords: [] }));
        const list = kept(this.lists, fiber.return, () => ({ owners: new Map<string, Row>() }));
        sighting = byRow.get(row) ?? { row, list, outer, words: [], itemId: itemIdOf(fiber) };
        byRow.set(row, sighting);
      }
      byFiber.set(fiber, sighting);
      return sighting;
    };
    const places = elements.map((element) => {
      const fiber = fiberOf(element);
      const place = fiber && sightingAround(fiber);
      const { label, texts = [label], source = '' } = element;
      for (let level = place; level; level = level.outer) level.words.push(...[...texts, source].filter(Boolean));
      return place;
    });

    const byList = new Map<List, Sighting[]>();
    byRow.forEach((sighting) => byList.get(sighting.list)?.push(sighting) ?? byList.set(sighting.list, [sighting]));
    byList.forEach((sightings, list) => compare(list, sightings));
    elements.forEach((element, at) => {
      let turns = 0;
      for (let level = places[at]; level; level = level.outer) turns += level.row.turn;
      if (turns) element.identity = String(turns);
    });
  }
}

function compare(list: List, sightings: Sighting[]): void {
  const owners = ownersOf(sightings);
  for (const sighting of sightings) {
    const { row, words, itemId } = sighting;
    if (row.words.length && hasOtherItem(sighting, list.owners, owners)) row.turn++;
    Object.assign(row, { words, itemId, ownWords: words.filter((word) => owners.get(word) === row) });
  }
  list.owners = owners;
}

function kept<Value>(values: WeakMap<Fiber, Value>, fiber: Fiber, create: () => Value): Value {
  const value = values.get(fiber) ?? (fiber.alternate && values.get(fiber.alternate)) ?? create();
  values.set(fiber, value);
  return value;
}
