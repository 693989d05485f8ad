// One process that serves the MCP tools to every agent, and publishes for `webpane FILE`. It takes new calls while the
// core that started it lives, and ends with the last one.
import { execFile } from 'node:child_process';
import { mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { LIMITS } from '@shared/limits';
import type { Command } from 'commander';
import { logError, logTo } from '../system/files/log';
import { uniqueName } from '../system/files/unique-name';
import { Home } from '../system/home/home';
import { SLOT_PIPES, SLOTS_FOLDER } from '../system/home/relay';
import { releaseChromiumDescriptors } from '../system/processes/inherited';
import { coalesce } from '../system/scheduling';
import { reportStarted } from './mcp-reports';
import { serveMcp } from './mcp-server';
import { type PageSource, pageSourceOf, readInput } from './page-source';
import { failureLine } from './program';
import { RelaySlot } from './relay-slot';
import { webpaneProgram } from './webpane-program';

/** A call that finds none free runs in a process of its own. */
const SPARE_SLOTS = 24;

const home = new Home();
const spare = new Set<RelaySlot>();
let isTakingCalls = true;

function decline(): never {
  throw new Error('This call needs a process of its own.');
}

function isServedHere(command: Command): boolean {
  return command.name() === 'mcp' || (command.name() === 'webpane' && command.opts().wait === undefined);
}

/** Gives the exit code. A call that fails before it has had any effect is declined, and its own process then says why. */
async function carryOut(slot: RelaySlot): Promise<number | undefined> {
  const caller = await slot.findCaller();
  if (!caller || caller.env.RECTO_HOME !== home.root) return undefined;
  const output = {
    log: (line: string): void => slot.printLine('stdout', line),
    error: (line: string): void => slot.printLine('stderr', line),
  };
  let hasBegun = false;
  const readPage = async (file: string): Promise<PageSource> => {
    if (file === '-') decline();
    const reading = readInput(LIMITS.pageBytes, slot.input);
    const [bytes] = await Promise.all([reading, slot.order('file', caller.args.indexOf(file) + 1)]);
    const page = await pageSourceOf(file, bytes, decline);
    await slot.order('begun');
    hasBegun = true;
    return page;
  };
  const serveAgent = async (): Promise<void> => {
    await reportStarted(caller.env);
    await slot.order('stdin');
    await serveMcp({ ...caller, stdin: slot.input, stdout: slot.openStdout() });
  };
  const program = webpaneProgram({ caller, output, readPage, serveMcp: serveAgent });
  for (const command of [program, ...program.commands])
    command.configureOutput({ writeOut: decline, writeErr: decline });
  program.hook('preAction', (_program, command) => void (isServedHere(command) || decline()));
  try {
    await program.parseAsync(caller.args, { from: 'user' });
    return 0;
  } catch (error) {
    if (!hasBegun) return undefined;
    output.error(failureLine(program, error));
    return 1;
  }
}

async function offer(slot: RelaySlot): Promise<void> {
  spare.add(slot);
  await slot.greeting;
  spare.delete(slot);
  await slot.end(await carryOut(slot).catch(() => undefined));
}

const makeSlots = coalesce(async () => {
  if (spare.size > SPARE_SLOTS / 2 || !isTakingCalls) return;
  const names = Array.from({ length: SPARE_SLOTS - spare.size }, () => uniqueName(8));
  // The relay does not see a folder whose name begins with a dot.
  const hidden = names.map((name) => home.path(...SLOTS_FOLDER, `.${name}`));
  await Promise.all(hidden.map((folder) => mkdir(folder, { mode: 0o700 })));
  await promisify(execFile)(
    'mkfifo',
    hidden.flatMap((folder) => SLOT_PIPES.map((pipe) => join(folder, pipe))),
  );
  if (!isTakingCalls) return;
  for (const [index, name] of names.entries()) {
    const slot = new RelaySlot(hidden[index] ?? '', home.path(...SLOTS_FOLDER, name));
    offer(slot).catch(logError);
    slot.greeting.then(makeSlots).catch(stopTakingCalls);
  }
});

/** Also when slots cannot be made, as on a disk that has no named pipes. */
function stopTakingCalls(): void {
  isTakingCalls = false;
  for (const slot of spare) slot.close();
  process.stdin.destroy();
}

async function serve(): Promise<void> {
  releaseChromiumDescriptors();
  logTo(home.path('logs', 'tools.log'));
  // One agent's fault must not take the others' tools with it.
  process.on('uncaughtException', logError);
  process.stdin.once('close', stopTakingCalls).resume();
  await rm(home.path(...SLOTS_FOLDER), { recursive: true, force: true });
  await mkdir(home.path(...SLOTS_FOLDER), { mode: 0o700 });
  await makeSlots();
  console.log('ready');
}

serve().catch(stopTakingCalls);
