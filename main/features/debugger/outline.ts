// Where a module's compiled code can be stopped, which source lines those places are, and which variables they see.
import type { AnyNode, Identifier } from 'acorn';
import { compare, type Position } from '../../runtimes/js/debugging/scripts.ts';
import { stopPosition, type Engine } from './stop-position.ts';
import {
  ancestry,
  boundBy,
  childrenOf,
  endOf,
  isFunction,
  parseCompiled,
  startOf,
  variablesIn,
  walk,
  type Visit,
} from './syntax.ts';

/** A place that takes a breakpoint. Positions are in the module's compiled code. */
export interface Spot {
  /** Absent where the engine cannot be trusted to stop. */
  at?: Position;
  /** A breakpoint that binds outside these is on other code. */
  from: Position;
  to: Position;
  /** In the source file, from 1. */
  line: number;
  /** A call stands for a line that is only part of a statement, as most lines of JSX are. */
  isCall: boolean;
  /** It runs when the file is loaded. */
  isTopLevel: boolean;
  visit: Visit;
}

export interface Variable {
  name: string;
  /** Babel renames a block's variable that shadows another, since it turns all into `var`. */
  compiledName: string;
  /** It belongs to the function itself, or the function uses it. */
  isRelevant: boolean;
}

/** The source position of each compiled one, where there is one. Both count from 0. */
export type MapPositions = (positions: Position[]) => Promise<(Position | undefined)[]>;

const STOPS = /^(Expression|Return|If|Throw|Switch|While|Break|Continue|For|ForIn|ForOf)Statement$/;
/** Babel gives the statements that it adds the position of whatever came before, which in the source starts no statement. */
const NO_STATEMENT = /^($|[)\]},;>=.]|(export\s+)?(default\s+)?(async\s+)?(function|class|import|type|interface)\b)/;
/** Fast Refresh's bookkeeping, and the wrappers of async functions. */
const ADDED_BY_BABEL =
  /^(_s\d*\(|var _s\d* = \$RefreshSig|\$RefreshReg|_c\d* = \w+;|var _jsxFileName|return _\w+\.apply\(this, arguments\)|((var )?_\w+ = |return )?\(0, _asyncToGenerator|Object\.defineProperty\(exports)/;

function kindOf({ node, parent }: Visit): 'statement' | 'call' | undefined {
  const owner = parent?.node;
  const isArrowBody = owner?.type === 'ArrowFunctionExpression' && owner.body === node && owner.expression;
  const isDeclaration = node.type === 'VariableDeclaration' && !owner?.type.startsWith('For');
  if (isArrowBody || STOPS.test(node.type)) return 'statement';
  if (isDeclaration && node.declarations.some(({ init }) => init)) return 'statement';
  return node.type === 'CallExpression' ? 'call' : undefined;
}

/** The variables that a node declares for the code inside it. `var` counts as the block's, which it was in the source. */
function declaredIn(node: AnyNode): { id: Identifier; readyAt: number }[] {
  const own = isFunction(node) ? node.params.flatMap(boundBy) : node.type === 'CatchClause' ? boundBy(node.param) : [];
  const declarators = childrenOf(node).flatMap((child) =>
    child.type === 'VariableDeclaration' ? child.declarations : [],
  );
  return [
    ...own.map((id) => ({ id, readyAt: 0 })),
    ...declarators.flatMap(({ id: pattern, end }) => boundBy(pattern).map((id) => ({ id, readyAt: end }))),
  ];
}

/** One module of a bundle, set against its source. */
export class Outline {
  private constructor(
    readonly source: string,
    /** In the order of the compiled code. */
    readonly spots: Spot[],
    /** The source's name for each variable that begins with an underscore. Babel's own have none. */
    private readonly sourceNames: Map<Identifier, string>,
  ) {}

  static async read(compiled: string, source: string, engine: Engine, map: MapPositions): Promise<Outline> {
    const visits = [...walk(parseCompiled(compiled))];
    const lines = source.split(/\r\n|[\n\r\u2028\u2029]/);
    const textAt = ({ lineNumber, columnNumber }: Position) => lines[lineNumber]?.slice(columnNumber) ?? '';
    const stops = visits.flatMap((visit) => {
      const kind = kindOf(visit);
      const depth = kind ? [...ancestry(visit.parent)].filter(isFunction).length : 0;
      // Metro wraps each module in one function.
      if (!depth || ADDED_BY_BABEL.test(compiled.slice(visit.node.start, visit.node.start + 100))) return [];
      const isCall = kind === 'call';
      const at = stopPosition(visit, isCall, engine);
      return [{ at, isCall, visit, from: startOf(visit.node), to: endOf(visit.node), isTopLevel: depth === 1 }];
    });
    const doubtful = visits.flatMap(({ node }) => declaredIn(node).map(({ id }) => id)).filter(isUnderscored);
    const mapped = await map([...stops.map(({ from }) => from), ...doubtful.map(startOf)]);
    const spots = stops.flatMap((stop, index): Spot[] => {
      const origin = mapped[index];
      return origin && !NO_STATEMENT.test(textAt(origin)) ? [{ ...stop, line: origin.lineNumber + 1 }] : [];
    });
    const names = doubtful.flatMap((id, index): [Identifier, string][] => {
      const origin = mapped[stops.length + index];
      const name = origin && /^[\w$]+(?![\w$]|\s*[(<.[])/.exec(textAt(origin))?.[0];
      const isItsName = name && name !== 'this' && (name === id.name || stemOf(name) === stemOf(id.name));
      return isItsName ? [[id, name]] : [];
    });
    return new Outline(source, spots, new Map(names));
  }

  /** The statements that begin on a source line, or else the first call that does. */
  spotsOn(line: number): Spot[] {
    const all = this.spots.filter((spot) => spot.line === line);
    const statements = all.filter(({ isCall }) => !isCall);
    // In `const half = (n) => n / 2`, the function's body is what is meant.
    const inFunctions = statements.filter(({ isTopLevel }) => !isTopLevel);
    return inFunctions.length ? inFunctions : statements.length ? statements : all.slice(0, 1);
  }

  /** The lines before and after `line` that can be stopped at, nearest first. */
  linesNear(line: number): number[] {
    const lines = [...new Set(this.spots.map((spot) => spot.line))]
      .filter((other) => this.spotsOn(other)[0]?.at)
      .sort((a, b) => a - b);
    return [lines.find((other) => other > line), lines.findLast((other) => other < line)]
      .filter((other) => other !== undefined)
      .sort((a, b) => Math.abs(a - line) - Math.abs(b - line));
  }

  /** The innermost spot around a position. One at the end of a function belongs to that function's last statement. */
  spotAround(position: Position): Spot | undefined {
    const around = this.spots.findLast(({ from, to }) => compare(from, position) <= 0 && compare(position, to) <= 0);
    const before = this.spots.findLast(({ to, isCall }) => !isCall && compare(to, position) <= 0);
    const scope = before && [...ancestry(before.visit.parent)].find(isFunction);
    const isInScope = scope && compare(position, endOf(scope)) <= 0 && scope.start > (around?.visit.node.start ?? -1);
    return isInScope ? before : around;
  }

  /** The variables that code at a spot can read, innermost first, and without those that have no value yet. */
  variablesAt({ visit }: Spot): Variable[] {
    const found = new Map<string, Variable>();
    const scopes = [...ancestry(visit.parent)];
    const ownFunction = scopes.find(isFunction);
    const used = new Set(ownFunction && variablesIn(ownFunction).map(({ name }) => name));
    // The parameters of Metro's wrapper are not the app's.
    for (const scope of scopes.slice(0, scopes.findLastIndex(isFunction))) {
      const isOwn = scope.start >= (ownFunction?.start ?? 0);
      for (const { id, readyAt } of declaredIn(scope)) {
        const name = isUnderscored(id) ? this.sourceNames.get(id) : id.name;
        if (!name || found.has(name) || (isOwn && readyAt > visit.node.start)) continue;
        found.set(name, { name, compiledName: id.name, isRelevant: isOwn || used.has(id.name) });
      }
    }
    return [...found.values()];
  }
}

const isUnderscored = ({ name }: Identifier) => name.startsWith('_');
/** Babel makes a new name from an old one with an underscore and a number. */
const stemOf = (name: string) => name.replace(/^_+|\d+$/g, '');
