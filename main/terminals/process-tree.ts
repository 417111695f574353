import { execFile } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { setTimeout as pause } from 'node:timers/promises';
import { promisify } from 'node:util';
import { ignoring } from '../base/faults.ts';
import { isExitFailure } from './exit-failure.ts';

interface Process {
  pid: number;
  parent: number;
  /** The session on Linux; the process group elsewhere, as `ps` shows no session there. */
  leader: number;
  /** With the start time, because ids are reused. */
  identity: string;
  markers: string[];
}

const MARKER = /APPGLASS_TERMINAL_[\dA-F]{16}/g;
/** Only a parent is told of an exit, so the others are looked for again. */
const RECHECK_MS = 20;
const KILL_WAIT_MS = 5000;
const run = promisify(execFile);
/** The process has just ended, or belongs to someone else. */
const ignoringOutOfReach = ignoring('ENOENT', 'ESRCH', 'EACCES', 'EPERM');

/** Synchronous, because the kernel answers from memory, and a pass through the thread pool costs ten times as much. */
function readStat(pid: string) {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    // The first thread shows as a zombie while the others still hold the process's ports and files.
    if (fields[0] === 'Z' && Number(fields[17]) <= 1) return undefined;
    return { pid: Number(pid), parent: Number(fields[1]), leader: Number(fields[3]), started: Number(fields[19]) };
  } catch (error) {
    return ignoringOutOfReach(error);
  }
}

function listFromProc(): Promise<Process[]> {
  const engineStarted = readStat('self')?.started ?? 0;
  const younger = readdirSync('/proc')
    .flatMap((name) => (/^\d+$/.test(name) && readStat(name)) || [])
    .filter(({ started }) => started >= engineStarted);
  const ownChildren = new Set(younger.filter(({ parent }) => parent === process.pid).map(({ pid }) => pid));
  const readEnvironment = async (pid: number) =>
    (await readFile(`/proc/${pid}/environ`, 'latin1').catch(ignoringOutOfReach)) ?? '';
  return Promise.all(
    younger.map(async ({ started, ...ids }) => {
      // In a running terminal's session the leader tells whose it is, and other terminals then cost little.
      const environment = ownChildren.has(ids.leader) ? '' : await readEnvironment(ids.pid);
      return { ...ids, identity: `${ids.pid} ${started}`, markers: environment.match(MARKER) ?? [] };
    }),
  );
}

async function listFromPs(): Promise<Process[]> {
  const { stdout } = await run('/bin/ps', ['-xEww', '-o', 'pid=,ppid=,pgid=,state=,lstart=,command='], {
    maxBuffer: Infinity,
    env: { LC_ALL: 'C' },
  });
  return [...stdout.matchAll(/^ *(\d+) +(\d+) +(\d+) +[^Z ]\S* +(.{24})(.*)$/gm)].map(
    ([, pid, parent, group, started, rest]) => ({
      pid: Number(pid),
      parent: Number(parent),
      leader: Number(group),
      identity: `${pid} ${started}`,
      markers: rest?.match(MARKER) ?? [],
    }),
  );
}

/** A program and all that it started. A child that detaches is still known by a variable that it inherited. */
export class ProcessTree {
  readonly marker = `APPGLASS_TERMINAL_${randomBytes(8).toString('hex').toUpperCase()}`;
  /** Set only while the program runs: afterwards its id may be someone else's. */
  rootPid?: number;
  readonly #seen = new Set<string>();

  membersAmong(all: Process[]): number[] {
    const members = new Set(
      all.filter(
        ({ pid, leader, identity, markers }) =>
          pid === this.rootPid || leader === this.rootPid || markers.includes(this.marker) || this.#seen.has(identity),
      ),
    );
    for (const member of members) {
      this.#seen.add(member.identity);
      for (const other of all) if (other.parent === member.pid) members.add(other);
    }
    return [...members].map(({ pid }) => pid);
  }
}

function signalEach(pids: number[], signal: NodeJS.Signals): void {
  for (const pid of pids) {
    try {
      process.kill(pid, signal);
    } catch (error) {
      // One that is not ours to end is reported as a survivor.
      ignoringOutOfReach(error);
    }
  }
}

/** Signals every process of the trees, and kills those that are left after `graceMs`. */
export async function endTrees(
  trees: ProcessTree[],
  signals: NodeJS.Signals[],
  graceMs: number,
): Promise<{ killed: boolean; survivors: number[] }> {
  if (process.platform === 'win32') {
    const roots = trees.flatMap(({ rootPid }) => (rootPid ? ['/pid', String(rootPid)] : []));
    // taskkill fails when one of them has just ended; the caller checks for the exit.
    if (roots.length)
      await run('taskkill', ['/t', '/f', ...roots], { windowsHide: true }).catch(ignoring(isExitFailure));
    return { killed: roots.length > 0, survivors: [] };
  }
  const find = async () => {
    const all = await (process.platform === 'linux' ? listFromProc() : listFromPs());
    return trees.flatMap((tree) => tree.membersAmong(all));
  };
  let left = await find();
  for (const signal of signals) signalEach(left, signal);
  const killAt = performance.now() + graceMs;
  let kills = 0;
  while (left.length && (!kills || performance.now() < killAt + KILL_WAIT_MS)) {
    await pause(RECHECK_MS);
    left = await find();
    if (!left.length || performance.now() < killAt) continue;
    signalEach(left, 'SIGKILL');
    kills++;
  }
  return { killed: kills > 0, survivors: left };
}
