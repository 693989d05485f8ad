import { existsSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { RunResult, RunSummary } from '@shared/run';
import { processDetails } from '../../electron/system/processes/process-details';
import { writeFile } from '../support/agent-homes';
import { listHistory, rectoJson, SUBAGENT_STEPS, TOKENS_A_RESPONSE } from '../support/conversations';
import { chip } from '../support/pages';
import type { AgentId } from '../support/sandbox';
import { AGENTS, type Sandbox } from '../support/sandbox';
import { expect, test } from '../support/test';

function startRun(sandbox: Sandbox, agent: string, prompt: string, ...flags: string[]) {
  if (AGENTS.includes(agent as AgentId)) sandbox.installAgents([agent as AgentId]);
  const running = sandbox.run('recto', ['run', '--agent', agent, '--json', '-', ...flags], { input: prompt });
  const ended = running.then(({ code, stdout, stderr }) => {
    expect(stdout, stderr).not.toBe('');
    const result: RunResult = JSON.parse(stdout);
    expect(code).toBe(result.outcome === 'ok' ? 0 : 1);
    return { ...result, stderr };
  });
  return Object.assign(ended, { pid: running.pid });
}

/** A command that leaves one process outside its tree, and then hangs. */
const HANG = "setsid bash -c 'echo > started; exec sleep 7001' & sleep 7002";
/** The least that lets each agent run that, and a model that is not its default. */
const HANGING: Record<AgentId, string[]> = {
  claude: ['--model', 'claude-opus-5-6', '--', '--allowedTools', 'Bash'],
  codex: ['--model', 'gpt-6.2-sol', '--permissions', 'edits'],
  opencode: ['--model', 'scripted/m1'],
};
/** Long enough for the agent to have reached its command on a busy machine. */
const TIME_LIMIT: Record<AgentId, string> = { claude: '10s', codex: '10s', opencode: '30s' };

async function sleepers(sandbox: Sandbox): Promise<number[]> {
  const found: number[] = [];
  for (const pid of (await processDetails.readVariables())(`TEST_SANDBOX=${sandbox.root}`)) {
    if (/sleep 700|runner\.js/.test((await processDetails.commandLineOf(pid)).join(' '))) found.push(pid);
  }
  return found;
}

for (const agent of AGENTS) {
  test(`${agent}: a long prompt arrives whole, a refused tool is listed, and words in the reply decide nothing`, async ({
    sandbox,
    model,
  }) => {
    const reply = "Error: 401 Unauthorized. You've hit your usage limit.";
    model.on('last line', { shell: 'touch made.txt', ask: true }, { say: reply });
    const result = await startRun(sandbox, agent, `--first line\n${'$(rye) '.repeat(20_000)}\nlast line`);
    expect(result).toMatchObject({
      outcome: 'ok',
      text: reply,
      denied: [{ input: expect.stringContaining('touch made.txt') }],
    });
    expect(result.metrics).toMatchObject({
      model: expect.any(String),
      turns: 2,
      partial: false,
      tokens: { totalTokens: 2 * TOKENS_A_RESPONSE[agent] },
    });
    expect(result.stderr).toContain('Refused: ');
    expect(model.heard.split('$(rye)')).toHaveLength(20_001);
    expect(existsSync(join(sandbox.project, 'made.txt'))).toBe(false);
    expect(sandbox.read(sandbox.data('runs', result.id, 'events.jsonl'))).toContain('touch made.txt');
    expect(await listHistory(sandbox)).toMatchObject([{ id: result.conversationId, pages: 1 }]);
  });

  test(`${agent}: at the time limit everything is stopped, and the same conversation wraps up`, async ({
    sandbox,
    model,
  }) => {
    model.on('dig in', { shell: HANG, waits: true });
    model.on('Your time is up', { shell: 'echo found > notes' }, { say: 'I found rye.' });
    const result = await startRun(sandbox, agent, 'dig in', '--time-limit', TIME_LIMIT[agent], ...HANGING[agent]);
    expect(result).toMatchObject({ outcome: 'timeout', text: 'I found rye.', denied: [], metrics: { partial: true } });
    expect(result.hasWrapUp).toBe(true);
    expect([sandbox.read('started'), sandbox.read('notes')]).toEqual(['\n', 'found\n']);
    expect(await sleepers(sandbox)).toEqual([]);
    const last = JSON.parse(model.requests.at(-1)?.body ?? '');
    expect(HANGING[agent][1]).toContain(last.model);
    expect(JSON.stringify(last)).toContain('dig in');
    // OpenCode counts a response only once its tool has returned.
    const responses = agent === 'opencode' ? 2 : 3;
    expect(result.metrics).toMatchObject({
      turns: responses,
      tokens: { totalTokens: responses * TOKENS_A_RESPONSE[agent] },
    });
  });

  test(`${agent}: Ctrl-C leaves no process behind`, async ({ sandbox, model }) => {
    model.on('dig in', { shell: HANG, waits: true });
    const running = startRun(sandbox, agent, 'dig in', ...HANGING[agent]);
    await expect.poll(() => sandbox.read('started')).toBe('\n');
    process.kill(running.pid, 'SIGINT');
    expect(await running).toMatchObject({ outcome: 'stopped', conversationId: expect.any(String) });
    expect(await sleepers(sandbox)).toEqual([]);
  });

  test(`${agent}: a refused sign-in, a failure and a usage limit are told apart`, async ({ sandbox, model }) => {
    model.on('sign in', { fail: 401 });
    model.on('break', { fail: 400 });
    model.on('spend', { fail: 'limit', resetSeconds: agent === 'opencode' ? 0 : 3600 });
    expect(await startRun(sandbox, agent, 'sign in')).toMatchObject({ outcome: 'auth' });
    expect(await startRun(sandbox, agent, 'break')).toMatchObject({
      outcome: 'error',
      error: expect.stringContaining('Scripted failure'),
    });
    const before = Date.now();
    const { outcome, resetsAt = '' } = await startRun(sandbox, agent, 'spend');
    expect(outcome).toBe('limit');
    expect(Date.parse(resetsAt)).toBeGreaterThan(before + (agent === 'opencode' ? 0 : 3_500_000));
  });

  test(`${agent}: a run waits for the quota and carries on, and writes in the extra folder`, async ({
    sandbox,
    model,
  }) => {
    const extra = dirname(sandbox.write('../extra/readme', ''));
    model.on('spend', { fail: 'limit', resetSeconds: agent === 'opencode' ? 0 : 2 });
    model.on('limit has reset', { shell: `mkdir ${extra}/made` }, { say: 'Carried on.' });
    const result = await startRun(
      sandbox,
      agent,
      'spend',
      '--wait-for-quota',
      '--permissions',
      'edits',
      '--add-dir',
      extra,
    );
    expect(result).toMatchObject({
      outcome: 'ok',
      text: 'Carried on.',
      denied: [],
      stderr: expect.stringContaining('Waiting until'),
    });
    expect(model.requests.at(-1)?.body).toContain('spend');
    expect(existsSync(join(extra, 'made'))).toBe(true);
  });
}

test('OpenCode: a limit that it sits out in silence is a limit, not a time-out', async ({ sandbox, model }) => {
  model.on('spend', { fail: 'limit' });
  expect(await startRun(sandbox, 'opencode', 'spend', '--time-limit', TIME_LIMIT.opencode)).toMatchObject({
    outcome: 'limit',
    conversationId: expect.any(String),
  });
});

for (const agent of ['codex', 'opencode'] as const)
  test(`${agent}: figures that leave out a subagent are marked as partial`, async ({ sandbox, model }) => {
    model.on('hand it on', ...SUBAGENT_STEPS[agent], { say: 'Counted.' });
    expect(await startRun(sandbox, agent, 'hand it on')).toMatchObject({ outcome: 'ok', metrics: { partial: true } });
  });

test('OpenCode: a limit that a subagent meets is not taken for the run’s', async ({ sandbox, model }) => {
  model.on('hand it on', ...SUBAGENT_STEPS.opencode);
  model.on('count the loaves', { fail: 'limit' });
  const limits = ['--time-limit', TIME_LIMIT.opencode, '--wrap-up', '0'];
  const { id, outcome } = await startRun(sandbox, 'opencode', 'hand it on', ...limits);
  expect(sandbox.read(sandbox.data('runs', id, 'stderr.log'))).toContain('stream error');
  expect(outcome).toBe('timeout');
});

test('Antigravity, on scripted events: the prompt is in a file, and a time-out has no wrap-up', async ({ sandbox }) => {
  const events = [
    {
      event: 'step_update',
      step_update: {
        step_index: 1,
        step_type: 'tool',
        state: 'ACTIVE',
        tool_name: 'run_command',
        tool_info: { parameters: { CommandLine: 'ls' } },
      },
    },
    {
      event: 'result',
      result: {
        status: 'SUCCESS',
        response: 'Listed.',
        num_turns: 2,
        usage: { input_tokens: 5, output_tokens: 2, cache_read_tokens: 1 },
        denied_actions: [{ action: 'write', display_name: 'Write a.txt' }],
      },
    },
  ];
  sandbox.write('events', events.map((event) => `${JSON.stringify(event)}\n`).join(''));
  sandbox.script(
    'agy',
    'echo "$@" >> calls; cat $(grep -o "/[^ ]*txt" <<< "$2") > task; grep -q hang task && sleep 7001; cat events',
  );
  expect(await startRun(sandbox, 'antigravity', 'list it')).toMatchObject({
    outcome: 'ok',
    text: 'Listed.',
    conversationId: null,
    denied: [{ tool: 'write' }],
    metrics: { turns: 2, tokens: { totalTokens: 8 } },
    stderr: expect.stringContaining('run_command: ls'),
  });
  expect([sandbox.read('task'), sandbox.read('calls')]).toEqual([
    'list it',
    expect.stringContaining('--print-timeout 1830s'),
  ]);
  expect(await startRun(sandbox, 'antigravity', 'hang', '--time-limit', '1s')).toMatchObject({ outcome: 'timeout' });
  expect(sandbox.read('calls').trim().split('\n')).toHaveLength(2);
});

test('the shell time-out is raised to the limit, and a wrong call starts nothing', async ({ sandbox, model }) => {
  for (const [args, words] of [
    [['--agent', 'shell', 'hi'], 'cannot do a run'],
    [['--agent', 'claude', ' '], 'prompt is empty'],
    [['--agent', 'claude', '--time-limit', 'soon', 'hi'], 'not a time'],
    [['--agent', 'claude', 'two', 'words'], 'in quotes'],
  ] as const) {
    expect(await sandbox.run('recto', ['run', ...args])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(words),
    });
  }
  expect((await sandbox.run('recto', ['run', '--agent', 'claude', 'hi'])).stderr).toContain(
    'Claude Code is not installed',
  );
  expect(existsSync(sandbox.data('runs'))).toBe(false);

  model.on('look', { shell: 'env' });
  await startRun(sandbox, 'claude', 'look', '--time-limit', '2h', '--', '--allowedTools', 'Bash');
  expect(model.results[0]).toContain('BASH_DEFAULT_TIMEOUT_MS=7200000');
  expect(model.results[0]).not.toContain('ELECTRON_RUN_AS_NODE=');
});

test('a run from the window outlives it, comes to the inbox, and opens as a tab', async ({
  recto: app,
  sandbox,
  model,
}) => {
  sandbox.installAgents(['claude']);
  writeFile(sandbox.data('settings.json'), { hooks: { runFinished: 'cat > finished.json; exit 3' } });
  await app.launch(sandbox.project);
  model.on('count the rye', { shell: 'until [ -e go ]; do sleep 0.1; done' }, { say: 'There are **forty**.' });
  await app.button('Runs').click();
  await app.button('New run…').click();
  await app.window.getByLabel('Prompt').fill('count the rye');
  await app.window.getByLabel('More arguments').fill('--allowedTools Bash');
  await app.window.getByLabel('Time limit').fill('10');
  await app.window.getByLabel('Folder', { exact: true }).fill('~/bakery');
  await app.window.getByLabel('More folders').fill('~');
  await expect(app.window.getByLabel('Time limit')).toHaveValue('10m');
  await app.window.keyboard.press('Control+Enter');
  await expect(app.window.getByRole('timer')).toContainText('left of 10 min');
  await expect(app.window.getByRole('region', { name: 'Steps' })).toContainText('Bash: until');
  expect(JSON.parse(await app.recto('runs', '--json'))).toMatchObject([
    { options: { timeLimitMs: 600_000, dir: sandbox.project, addDirs: [sandbox.home] } },
  ]);
  await app.crash();

  sandbox.write('go', '');
  await expect.poll(() => sandbox.read('../finished.json')).toContain('"outcome":"ok"');
  await app.launch();
  await app.button('Inbox 1').click();
  await app.window.getByRole('button', { name: /count the rye claude · bakery.*Done: There are/ }).click();
  await expect(app.window.frameLocator('iframe[title="Result"]').locator('strong').last()).toHaveText('forty');
  await app.button('Open as a tab').click();
  await expect(chip(app, 'Run: count the rye')).toBeVisible();
  await expect(app.terminal).toContainText('There are forty');
  await expect(app.button('Inbox')).toBeVisible();
});

test('Stop ends a run, and one whose process is killed shows as cut off', async ({ app, sandbox, model }) => {
  await app.button('Runs').click();
  const detail = app.window.getByRole('region', { name: 'Run', exact: true });
  for (const how of ['Stopped', 'Cut off by a crash']) {
    rmSync(join(sandbox.project, 'started'), { force: true });
    model.on('dig in', { shell: HANG });
    const running = startRun(sandbox, 'claude', 'dig in', ...HANGING.claude);
    await expect.poll(() => sandbox.read('started')).toBe('\n');
    const [{ id }] = await rectoJson<RunSummary[]>(sandbox, 'runs');
    expect((await sandbox.run('recto', ['home', 'move', '../elsewhere'])).stderr).toContain('run is still going');
    const [conversation] = await listHistory(sandbox);
    expect((await sandbox.run('recto', ['history', 'delete', 'claude', conversation.id, '--yes'])).stderr).toContain(
      'open in a run',
    );
    if (how === 'Stopped') await app.button('Stop').click();
    else process.kill(JSON.parse(sandbox.read(sandbox.data('runs', id, 'run.json'))).runner.pid, 'SIGKILL');
    expect((await running).outcome).toBe(how === 'Stopped' ? 'stopped' : 'error');
    await expect(detail).toContainText(how);
    expect(await sleepers(sandbox)).toEqual([]);
  }
});
