import { setTimeout as delay } from 'node:timers/promises';
import { applicationsAmong } from './applications';
import { processDetails } from './process-details';
import { listProcesses, type ProcessEntry } from './process-list';
import { runSystemTool } from './programs';

const GRACE_MS = 1500;
const CHECK_MS = 30;
/** A process in an uninterruptible wait outlasts even SIGKILL. */
const GIVE_UP_MS = 5000;

export interface ProcessTree {
  /** The leader of a session of its own. Absent once it has exited, because its pid may be reused. */
  pid?: number;
  /** A NAME=value in the environment of all that it started, which finds those that left the tree. */
  marker?: string;
  /** Spare what a terminal's closing spares: other sessions (tmux, setsid) and jobs under nohup. */
  spareDetached?: boolean;
  /** Also end the desktop applications and multiplexers that have left its terminal. They are otherwise spared. */
  endApplications?: boolean;
}

interface Look {
  all: ProcessEntry[];
  withVariable(assignment: string): number[];
}

/** Asks a process and all that it started to end, then kills what remains. */
export async function endProcessTree(tree: ProcessTree): Promise<void> {
  if (process.platform === 'win32') {
    if (tree.pid) await runSystemTool('taskkill', ['/pid', String(tree.pid), '/t', '/f']).catch(() => {});
    return;
  }
  // Counted from the first signal, so that a slow look at a busy machine does not use up the grace.
  let signalledAt = Number.POSITIVE_INFINITY;
  const signalled = new Map<number, string>();
  const applications = new Set<number>();
  while (performance.now() - signalledAt < GIVE_UP_MS) {
    const found = membersOf(tree, await lookFor([tree]), signalled);
    const unknown = withoutFamilies(found, applications).filter(({ pid }) => !signalled.has(pid));
    const detached = tree.endApplications ? [] : unknown.filter((entry) => hasLeftTerminal(entry, tree));
    for (const pid of await applicationsAmong(detached.map(({ pid }) => pid))) applications.add(pid);
    const members = withoutFamilies(found, applications);
    if (members.length === 0) return;
    signalledAt = Math.min(signalledAt, performance.now());
    for (const { pid, started } of members) {
      if (performance.now() - signalledAt > GRACE_MS) signal(pid, 'SIGKILL');
      // Shells ignore SIGTERM, and a stopped job acts on nothing until it is continued.
      else if (!signalled.has(pid)) for (const name of ['SIGHUP', 'SIGTERM', 'SIGCONT'] as const) signal(pid, name);
      signalled.set(pid, started);
    }
    await delay(CHECK_MS);
  }
}

/** With no terminal, a process has no foreground group. */
function hasLeftTerminal({ pid, group, session = group, foreground }: ProcessEntry, tree: ProcessTree): boolean {
  return pid !== tree.pid && session !== tree.pid && foreground <= 0;
}

/** Leaves out these processes, their descendants, and what is in a session that one of them leads. */
function withoutFamilies(entries: ProcessEntry[], heads: Set<number>): ProcessEntry[] {
  const families = new Set(heads);
  for (const head of families) {
    for (const { pid, parent, session } of entries) if (parent === head || session === head) families.add(pid);
  }
  return entries.filter(({ pid }) => !families.has(pid));
}

/** For each tree, its processes. One look at the machine serves them all. */
export async function processesOfEach(trees: ProcessTree[]): Promise<number[][]> {
  const look = await lookFor(trees);
  return trees.map((tree) => membersOf(tree, look, new Map()).map(({ pid }) => pid));
}

function markerOf({ marker, spareDetached }: ProcessTree): string | undefined {
  return spareDetached ? undefined : marker;
}

async function lookFor(trees: ProcessTree[]): Promise<Look> {
  const all = (await listProcesses()).filter(({ pid }) => pid !== process.pid);
  return { all, withVariable: trees.some(markerOf) ? await processDetails.readVariables(all) : () => [] };
}

function membersOf(tree: ProcessTree, { all, withVariable }: Look, known: Map<number, string>): ProcessEntry[] {
  const leader = all.find(({ pid }) => pid === tree.pid);
  const wasReused = leader && known.has(leader.pid) && known.get(leader.pid) !== leader.started;
  const root = wasReused ? undefined : tree.pid;
  const isKnown = (entry: ProcessEntry): boolean => known.get(entry.pid) === entry.started;
  const isDetached = (entry: ProcessEntry): boolean =>
    entry.pid !== root &&
    !isKnown(entry) &&
    ((entry.session ?? root) !== root || (entry.ignoresHangup && entry.group !== entry.foreground));
  const candidates = tree.spareDetached ? all.filter((entry) => !isDetached(entry)) : all;

  const marker = markerOf(tree);
  const marked = marker ? withVariable(marker) : [];
  const members = new Set(
    candidates.filter(
      (entry) =>
        marked.includes(entry.pid) || isKnown(entry) || (root && (entry.pid === root || entry.session === root)),
    ),
  );
  // A Set's iterator also visits what is added on the way.
  for (const member of members) {
    for (const entry of candidates) if (entry.parent === member.pid) members.add(entry);
  }
  return [...members];
}

export function signal(pid: number, name: NodeJS.Signals): void {
  try {
    process.kill(pid, name);
  } catch {
    // The process has just gone.
  }
}
