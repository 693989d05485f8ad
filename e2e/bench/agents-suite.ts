import { execFileSync, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { TERMINAL_COLORS } from '@shared/terminal-colors';
import { HostedTerminal } from '../../electron/pty-host/hosted-terminal';
import { Pacer } from '../../electron/pty-host/pacer';
import { ModelServer } from '../model/server';
import { configureAgents, turnOffAnimations } from '../support/agent-homes';
import { App } from '../support/app';
import { type AgentId, ALL_AGENTS, type Sandbox } from '../support/sandbox';
import { percentile, type Result } from './results';
import { cpuOf, processesUnder, rootPidsOf, sizeMiB } from './usage';

const LAUNCHES = 3;
const EACH = 4;
const STATUS_UPDATES = 100;
const SETTLE_MS = 20_000;

export const AGENT_NAMES = {
  claude: 'Claude Code',
  codex: 'Codex',
  opencode: 'OpenCode',
  pi: 'Pi',
  copilot: 'Copilot CLI',
};
const INPUT_BOX: Record<AgentId, RegExp> = {
  claude: /^─+.*\n❯/m,
  codex: /^› /m,
  opencode: /╹▀/,
  pi: /^─+\n\n─+/m,
  copilot: /╹▀|^─+\n❯/m,
};
const RELAY = /^(\/bin\/sh \S+webpane mcp|cat)$/;
const COPILOT_EXTENSION = /extension_bootstrap/;

async function timeToBox(agent: AgentId, began: number, screen: () => Promise<string> | string): Promise<number> {
  while (!INPUT_BOX[agent].test(await screen())) {
    if (performance.now() - began > 60_000) throw new Error(`${agent} shows no input box:\n${await screen()}`);
    await delay(10);
  }
  return performance.now() - began;
}

async function launchBare(sandbox: Sandbox, agent: AgentId): Promise<number> {
  const began = performance.now();
  const env = { ...sandbox.env, TERM: 'xterm-256color', COLORTERM: 'truecolor' };
  const request = { id: 'bare', file: join(sandbox.bin, agent), args: [], cwd: sandbox.project, env };
  const size = { cols: 135, rows: 42, scrollback: 10_000 };
  const terminal = new HostedTerminal(
    { ...request, ...size },
    new Pacer(),
    () => TERMINAL_COLORS.light,
    () => {},
  );
  const ms = await timeToBox(agent, began, () => terminal.emulator.screen().lines.join('\n'));
  await delay(1500);
  terminal.remove();
  return ms;
}

async function launchInRecto(app: App, agent: AgentId): Promise<number> {
  const began = performance.now();
  const id = await app.requestTab(agent);
  const ms = await timeToBox(agent, began, () => app.screen(id));
  await app.reaches(id, 'idle');
  await app.recto('close', id);
  return ms;
}

async function timeLaunches(app: App, agent: AgentId): Promise<Result> {
  const [bare, ours]: [number[], number[]] = [[], []];
  await launchInRecto(app, agent);
  for (let run = 0; run < LAUNCHES; run++) {
    bare.push(await launchBare(app.sandbox, agent));
    await delay(500);
    ours.push(await launchInRecto(app, agent));
  }
  const [value, baseline] = [percentile(ours, 0.5), percentile(bare, 0.5)];
  return {
    measure: `${AGENT_NAMES[agent]}, launch to its input box`,
    unit: 'ms',
    value,
    baseline,
    target: baseline + 150,
  };
}

function statusLineCost(sandbox: Sandbox, id: string): Result {
  const folder = sandbox.data('exchange', id, 'agent');
  const input = sandbox.read(join(folder, 'status.json'));
  const before = cpuOf(process.pid, { onlyChildren: true });
  for (let run = 0; run < STATUS_UPDATES; run++)
    spawnSync('/bin/sh', ['-c', `/bin/sh ${join(folder, 'status-line.sh')}`], { input, env: sandbox.env });
  const value = (cpuOf(process.pid, { onlyChildren: true }) - before) / STATUS_UPDATES;
  return { measure: 'CPU for an update of Claude Code’s status line', unit: 'ms', value, target: 10 };
}

async function memoryInTmux(sandbox: Sandbox, agents: AgentId[]): Promise<number> {
  const tmux = (...args: string[]): string =>
    execFileSync('tmux', ['-u', '-S', join(sandbox.root, 'tmux'), ...args], {
      env: sandbox.env,
      cwd: sandbox.project,
      encoding: 'utf8',
    });
  for (const [index, agent] of agents.entries()) {
    tmux('new', '-d', '-s', `s${index}`, '-x', '135', '-y', '42', agent);
    await timeToBox(agent, performance.now(), () => tmux('capture-pane', '-p', '-t', `s${index}:`));
  }
  await delay(SETTLE_MS);
  const size = sizeMiB(await processesUnder([Number(tmux('display', '-p', '#{pid}'))]));
  tmux('kill-server');
  return size;
}

export async function agentsSuite(sandbox: Sandbox): Promise<Result[]> {
  const model = await ModelServer.start();
  Object.assign(sandbox.env, configureAgents(sandbox.home, sandbox.project, model.url));
  turnOffAnimations(sandbox.home);
  sandbox.installAgents(ALL_AGENTS);
  const app = new App(sandbox);
  await app.launch();
  await app.open('shell');
  const roots = await rootPidsOf(app.electron, sandbox);
  const ours = async (): Promise<number> =>
    sizeMiB((await processesUnder(roots)).filter(({ isElectron, line }) => isElectron || RELAY.test(line)));
  await delay(SETTLE_MS);
  const empty = await ours();
  const results: Result[] = [];
  for (const agent of ALL_AGENTS) results.push(await timeLaunches(app, agent));

  const twenty = ALL_AGENTS.flatMap((agent) => Array.from({ length: EACH }, () => agent));
  const ids: string[] = [];
  for (const agent of twenty) ids.push(await app.open(agent));
  await delay(SETTLE_MS);
  const all = await processesUnder(roots);
  const added = ((await ours()) - empty) / twenty.length;
  const extension = sizeMiB(all.filter(({ line }) => COPILOT_EXTENSION.test(line))) / EACH;
  results.push(
    { measure: 'Memory that Recto adds for each real agent', unit: 'MiB', value: added, target: 8 },
    {
      measure: 'The same for Copilot CLI, with our extension’s process',
      unit: 'MiB',
      value: added + extension,
      target: 8,
    },
  );
  const value = sizeMiB(all);
  results.push(statusLineCost(sandbox, ids[0] ?? ''));
  await app.quit('--stop-agents');
  const baseline = await memoryInTmux(sandbox, twenty);
  model.stop();
  return [
    ...results,
    { measure: 'Twenty real agents and the app, beside the same in tmux', unit: 'MiB', value, baseline },
  ];
}
