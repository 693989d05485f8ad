import { setTimeout as delay } from 'node:timers/promises';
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
  const startedAt = performance.now();
  const signalled = new Map<number, string>();
  while (performance.now() - startedAt < GIVE_UP_MS) {
    const members = membersOf(tree, await lookFor([tree]), signalled);
    if (members.length === 0) return;
    for (const { pid, started } of members) {
      if (performance.now() - startedAt > GRACE_MS) signal(pid, 'SIGKILL');
      // Shells ignore SIGTERM, and a stopped job acts on nothing until it is continued.
      else if (!signalled.has(pid)) for (const name of ['SIGHUP', 'SIGTERM', 'SIGCONT'] as const) signal(pid, name);
      signalled.set(pid, started);
    }
    await delay(CHECK_MS);
  }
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
