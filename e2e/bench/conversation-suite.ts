// One conversation of Claude Code's on a real repository, and all that can be done with it, as far as a merged pull request.
import { cpSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect } from '@playwright/test';
import type { TaskView } from '@shared/task';
import { startGithub } from '../forge/github';
import { host } from '../forge/hosted';
import { ModelServer } from '../model/server';
import { configureAgents, turnOffAnimations } from '../support/agent-homes';
import { App } from '../support/app';
import type { Repository } from '../support/repository';
import { Sandbox } from '../support/sandbox';
import { cloneRealRepository, compareScales, hasRealRepository, LONG_WAIT, SCALES, Steps } from './real-repository';
import type { Result } from './results';
import { ask } from './timing';

const USUAL = { turns: 3, filesPerTurn: 5, comments: 5 };
const BRANCH = 'talk';

type Forge = ReturnType<typeof host>;

class Conversation extends Steps {
  private id = '';
  private dir = '';

  constructor(
    private readonly app: App,
    private readonly model: ModelServer,
    private readonly main: Repository,
  ) {
    super();
  }

  async talk(turns: number, files: string[]): Promise<void> {
    const { app, main, model } = this;
    const session = {
      agent: 'claude',
      dir: main.dir,
      worktree: BRANCH,
      args: ['--permission-mode=manual', '--allowedTools=Bash'],
    };
    ({ id: this.id } = await ask(app, 'sessions.create', session));
    await app.reaches(this.id, 'idle');
    ({ dir: this.dir } = await app.session(this.id));
    for (let turn = 0; turn < turns; turn++) {
      const own = files.slice(turn * USUAL.filesPerTurn, (turn + 1) * USUAL.filesPerTurn);
      const shell = `echo '// Changed' | tee -a ${own.map((file) => `'${file}'`).join(' ')}`;
      model.on(`Do part ${turn}.`, { shell }, { say: `Did part ${turn}.` });
      await app.send(this.id, `Do part ${turn}.`);
      await app.shows(this.id, `Did part ${turn}.`);
      await app.reaches(this.id, 'idle');
    }
  }

  async lookBack(turns: number): Promise<void> {
    const { app, id, dir } = this;
    await app.window.locator(`[data-session="${id}"]`).click();
    await this.time('The Timeline, on screen', async () => {
      await app.button('Timeline').click();
      await app.window.getByRole('article', { name: `Turn ${turns}`, exact: true }).waitFor();
    });
    await app.button('Terminal').click();
    const conversation = { agent: 'claude', id: (await app.session(id)).conversationId };
    const { entries } = await ask(app, 'history.transcript', { conversation, position: {} });
    const turn = { id, conversation, at: entries.findLast(({ kind }) => kind === 'user').at };
    const { branch } = await this.time('Try again: what it offers', () => ask(app, 'retries.offer', turn));
    await this.time('Try again, until the model has the prompt', () =>
      this.untilHeard('Once more', (prompt) => ask(app, 'retries.start', { ...turn, branch, prompt })),
    );
    await this.time('An attempt’s figures', () => ask(app, 'attempts.read', { dir }));
    await this.time('Moving to another account, until it is ready', async () => {
      await ask(app, 'sessions.moveToAccount', { id, account: 'work' });
      await app.reaches(id, 'idle');
    });
  }

  async queue(): Promise<void> {
    const { app, main } = this;
    const waiting = { agent: 'claude', dir: main.dir, worktree: 'later', prompt: 'Do it later' };
    const wait = { until: 'time', at: '2099-01-01T00:00:00Z' } as const;
    await this.time('Queueing a task', () => ask(app, 'tasks.add', { ...waiting, wait }));
    const { dir } = await this.taskOn('later');
    await this.time('Starting it, until the model has the prompt', () =>
      this.untilHeard(waiting.prompt, () => ask(app, 'tasks.startNow', { dir })),
    );
  }

  async land({ project, world, pushTo }: Forge, comments: string[]): Promise<void> {
    const { app, dir, main } = this;
    await ask(app, 'landing.commit', { dir, ...(await ask(app, 'landing.read', { dir })), message: 'Work' });
    pushTo(project, 'main', { 'theirs.txt': 'theirs\n' });
    await this.time('A fetch', () => ask(app, 'tasks.fetch', { dir: main.dir }));
    await this.time('Update', () => ask(app, 'tasks.update', { dir, commit: project.tipOf('main') }));
    const offer = await this.time('A pull request: its draft', () =>
      ask(app, 'pullRequests.offer', { dir, base: 'main' }),
    );
    const { branch, commit, remote, remoteBranch, tree } = await ask(app, 'landing.read', { dir });
    const order = { dir, branch, commit, remote, remoteBranch, base: 'main', project: offer.project, isDraft: false };
    await this.time('Pushing and opening it', () => ask(app, 'pullRequests.open', { ...order, ...offer.draft }));
    const pull = project.pull(1);
    for (const file of comments) project.comment(pull, 'Why?', { file, line: 1, side: 'new' });
    world.report(commit, 'unit', 'passed', '');
    await this.time('A look at it', () => ask(app, 'pullRequests.refresh', { dir }));
    await this.time('Its reviewers’ comments, fetched and placed', async () => {
      await ask(app, 'reviewers.refresh', { dir });
      const { threads } = await ask(app, 'reviewers.read', { dir, from: project.tipOf('main'), to: tree, tree });
      expect(threads).toHaveLength(comments.length);
    });
    await this.time('Merging it', () =>
      ask(app, 'pullRequests.merge', { dir, number: 1, commit, base: 'main', method: 'squash' }),
    );
    const { id: taskId } = await this.taskOn(BRANCH);
    await ask(app, 'tasks.archive', { dir });
    await this.time('Bringing an archived task back', () => ask(app, 'tasks.bringBack', { dir: main.dir, taskId }));
  }

  private async untilHeard(prompt: string, send: (prompt: string) => Promise<unknown>): Promise<void> {
    await send(prompt);
    await expect.poll(() => this.model.requests.some(({ body }) => body.includes(prompt)), LONG_WAIT).toBe(true);
  }

  private async taskOn(name: string): Promise<TaskView> {
    return (await ask(this.app, 'app.state', undefined)).tasks.findLast(({ branch }) => branch === name);
  }
}

/** Each size has an app and a forge of its own. */
async function converse(sandbox: Sandbox, scale: number): Promise<Steps> {
  const [model, github] = await Promise.all([ModelServer.start(), startGithub()]);
  const { main, files } = cloneRealRepository(sandbox, 'real');
  main.git('checkout', '--quiet', '-B', 'main');
  main.git('remote', 'remove', 'origin');
  const forge = host(github, sandbox, main);
  Object.assign(sandbox.env, configureAgents(sandbox.home, main.dir, model.url));
  turnOffAnimations(sandbox.home);
  sandbox.installAgents(['claude']);
  const app = new App(sandbox);
  await app.launch(main.dir);
  const folder = join(sandbox.home, '.claude-work');
  for (const file of ['.claude.json', '.claude/settings.json'])
    cpSync(join(sandbox.home, file), join(folder, basename(file)));
  await ask(app, 'settings.change', {
    accounts: [{ name: 'work', agent: 'claude', env: { CLAUDE_CONFIG_DIR: folder } }],
  });
  const conversation = new Conversation(app, model, main);
  const plain = files.filter((file) => /^\w[\w/.-]+$/.test(file));
  await conversation.talk(USUAL.turns * scale, plain);
  await conversation.lookBack(USUAL.turns * scale);
  await conversation.queue();
  await conversation.land(forge, plain.slice(0, USUAL.comments * scale));
  await app.quit('--stop-agents');
  model.stop();
  await github.close();
  return conversation;
}

export async function conversationSuite({ env }: Sandbox): Promise<Result[]> {
  if (!hasRealRepository()) return [];
  const passes: Steps[] = [];
  for (const scale of SCALES) {
    const sandbox = new Sandbox('http://127.0.0.1:9', env.DISPLAY);
    passes.push(await converse(sandbox, scale).finally(() => sandbox.dispose()));
  }
  return compareScales(passes);
}
