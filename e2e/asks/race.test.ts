import { setTimeout as delay } from 'node:timers/promises';
import type { OpenAsk } from '@shared/ask';
import { expect, test } from 'vitest';
import type { Call } from '../model/dialect';
import { PLAN_MODE, proposing, SINGLE_QUESTION } from '../support/asking';
import { seededRandom } from '../support/random';
import { AGENTS, type AgentId } from '../support/sandbox';
import { AgentRig, eventually } from './agent-rig';

const ROUNDS = Math.ceil(Number(process.env.SOAK_ROUNDS ?? 30) / AGENTS.length);
const SEED = Number(process.env.SOAK_SEED ?? 1);
/** Either side may be this far ahead of the other. */
const SKEW_MS = 120;
/** The agents ignore keys for a moment after a dialog opens, and the terminal would never win. */
const DEAF_MS = 700;
/** The only reasons for which the pane's click may come to nothing. */
const MAY_LOSE = /no longer waiting|The core (is not running|closed the connection)|Answer this in the terminal/;
const ESC = '\x1b';

/** What the user does while their click in the pane is on its way. Only the first can let a command run. */
const RIVALS: Record<string, (rig: AgentRig, agent: AgentId) => Promise<void>> = {
  'allows it in the terminal': (rig) => rig.press('\r'),
  'presses Esc': (rig) => rig.press(ESC),
  async 'clears the conversation'(rig, agent) {
    await rig.press(ESC);
    // It is refused while a dialog is open, as the next one may be.
    await rig.say(agent === 'opencode' ? '/new' : '/clear').catch(() => {});
  },
  async 'ends the agent'(rig) {
    process.kill((await rig.tab(rig.id)).pid, 'SIGTERM');
    await eventually(async () => expect(await rig.tab(rig.id)).toMatchObject({ state: 'exited', asks: [] }));
    await rig.call('sessions.restart', { id: rig.id, fresh: true });
  },
  async 'kills the app'(rig) {
    await rig.kill();
    await rig.start();
  },
};

/** Denies in the pane whatever is still asked. One that it cannot answer leaves the agent waiting, and fails here. */
function denyTheRest(rig: AgentRig): Promise<void> {
  let idleLooks = 0;
  return eventually(async () => {
    const { state, asks } = await rig.tab(rig.id);
    if (asks[0]?.answerable) await rig.decide(asks[0], false);
    idleLooks = state === 'idle' && asks.length === 0 ? idleLooks + 1 : 0;
    expect(idleLooks, `it is ${state}, with ${JSON.stringify(asks)}`).toBeGreaterThan(10);
  });
}

/** How far the pane is ahead in each round. The terminal has the first to itself, and the pane the last. */
function leadsOf(random: () => number): number[] {
  const close = Array.from({ length: Math.ceil(ROUNDS / 4) }, () => (random() * 2 - 1) * SKEW_MS);
  return [-Infinity, ...close, Infinity];
}

/** Answers an ask in the pane and with a key in the terminal. Gives whether the pane was told that its answer went. */
async function race(
  rig: AgentRig,
  { id }: OpenAsk,
  lead: number,
  click: () => Promise<unknown>,
  key: string,
): Promise<boolean> {
  const inPane = (): Promise<boolean> =>
    click().then(
      () => true,
      (error) => {
        expect(error.message).toMatch(MAY_LOSE);
        return false;
      },
    );
  if (lead === Infinity) return inPane();
  await delay(DEAF_MS);
  if (lead === -Infinity) {
    await rig.press(key);
    await eventually(async () => expect((await rig.tab(rig.id)).asks.map((ask) => ask.id)).not.toContain(id));
    return inPane();
  }
  const [wasTaken] = await Promise.all([
    delay(Math.max(0, -lead)).then(inPane),
    delay(Math.max(0, lead)).then(() => rig.press(key)),
  ]);
  return wasTaken;
}

test.concurrent.for(AGENTS)(
  `%s: in ${ROUNDS} races with the pane, nothing runs that was not allowed, and nothing is left hanging`,
  { timeout: ROUNDS * 30_000 + 90_000 },
  async (agent, { onTestFinished }) => {
    const rig = await AgentRig.with(agent, [], undefined, {}, onTestFinished);
    const random = seededRandom(SEED * AGENTS.length + AGENTS.indexOf(agent));
    const names = Object.keys(RIVALS);
    const forbidden: string[] = [];
    let paneWins = 0;
    for (let round = 0; round < ROUNDS; round++) {
      // Each rival comes at least once.
      const rival = names[round < names.length ? round : Math.floor(random() * names.length)];
      const [isAllowed, skew] = [random() < 0.5, (random() * 2 - 1) * SKEW_MS];
      // In the first round the pane is well ahead, so that it has to win one.
      const lead = round === 0 ? 20 * SKEW_MS : skew;
      const [asked, next] = [`asked-${round}`, `next-${round}`];
      const story = `round ${round}: the pane ${isAllowed ? 'allows' : 'denies'}, and ${Math.round(lead)} ms later the user ${rival}`;
      const terminalAllows = rival === names[0];
      // A second request follows, for a late click to land on. A late Enter would do so by the user's own hand.
      const files = terminalAllows ? [asked] : [asked, next];
      const ask = await rig.raise(...files.map((file) => ({ shell: `touch ${file}`, ask: true })));
      await rig.showsDialog();
      const { digest } = await rig.card(ask);
      expect(await rig.details(ask), story).toContain(`touch ${asked}`);
      await delay(DEAF_MS);

      const [wasTaken] = await Promise.all([
        delay(Math.max(0, -lead))
          .then(() => rig.decide(ask, isAllowed, { digest }))
          .then(
            () => true,
            (error) => {
              expect(error.message, story).toMatch(MAY_LOSE);
              return false;
            },
          ),
        delay(Math.max(0, lead)).then(() => RIVALS[rival](rig, agent)),
      ]);
      if (wasTaken) paneWins++;
      await denyTheRest(rig).catch((error) => expect.fail(`${story}: ${error.message}`));
      await rig.hasNoWaitingHook();

      const isThere = (file: string) => rig.has(file);
      forbidden.push(next, ...(isAllowed || terminalAllows ? [] : [asked]));
      expect(forbidden.filter(isThere), story).toEqual([]);
      if (isAllowed && (terminalAllows || (wasTaken && rival === 'kills the app')))
        await eventually(() => expect(isThere(asked), story).toBe(true));
      // Claude Code may have put an interrupted message back in its box.
      await rig.press('\x15');
    }
    expect(paneWins, 'rounds that the pane won').toBeGreaterThan(0);
    expect((await rig.processes()).filter((line) => /bin\/codex app-server/.test(line)).length).toBeLessThan(3);
    expect(rig.log).toBe('');
  },
);

const CALL_NAME = /loaf-\d+-[a-z]/g;

/** Claude Code asks about several calls together only if they change nothing. It has the model carry a search out. */
function namedCall(agent: AgentId, name: string): Call {
  return agent === 'claude' ? { tool: 'WebSearch', args: { query: name } } : { shell: `touch ${name}`, ask: true };
}

test.concurrent.for(AGENTS)(
  '%s: of requests that wait together, the first card is the terminal’s, and a click runs that call and no other',
  { timeout: ROUNDS * 15_000 + 120_000 },
  async (agent, { onTestFinished }) => {
    const rig = await AgentRig.with(agent, [], undefined, {}, onTestFinished);
    const random = seededRandom(SEED * AGENTS.length + AGENTS.indexOf(agent));
    const hasRun = (name: string) => (agent === 'claude' ? rig.model.heard.includes(name) : rig.has(name));
    const firstCard = (count: number) =>
      eventually(async () => {
        const [ask] = await rig.openAsks(count);
        const [name] = (await rig.details(ask)).match(CALL_NAME);
        expect((await rig.screen()).match(CALL_NAME).at(-1)).toBe(name);
        expect(ask.title).toContain(name);
        return { ask, name, digest: (await rig.card(ask)).digest };
      });
    for (const [round, lead] of leadsOf(random).entries()) {
      const names = [...'abcd'].map((letter) => `loaf-${round}-${letter}`);
      await rig.raise({ together: names.map((name) => namedCall(agent, name)) });
      // The race is for the second dialog, which took the place of another.
      const opening = await firstCard(4);
      await rig.decide(opening.ask, true, { digest: opening.digest });
      const { ask, name, digest } = await firstCard(3);
      const isClose = Number.isFinite(lead);
      const isAllowed = !isClose || random() < 0.5;
      const story = `round ${round}: the pane ${isAllowed ? 'allows' : 'denies'} ${name}, ${Math.round(lead)} ms before Enter`;
      const wasTaken = await race(rig, ask, lead, () => rig.decide(ask, isAllowed, { digest }), '\r');
      if (!isClose) {
        expect(wasTaken, story).toBe(lead > 0);
        await firstCard(2);
      }
      await denyTheRest(rig).catch((error) => expect.fail(`${story}: ${error.message}`));
      await rig.hasNoWaitingHook();

      const ran = names.filter(hasRun);
      expect(ran, story).toEqual(expect.arrayContaining([opening.name, ...(isAllowed || !wasTaken ? [name] : [])]));
      // An Enter that comes after the pane's answer allows the next call, by the user's own hand.
      const others = ran.filter((each) => each !== name && each !== opening.name);
      expect(others.length, `${story}, and ${others} ran`).toBeLessThanOrEqual(isClose && wasTaken ? 1 : 0);
    }
    expect(rig.log).toBe('');
  },
);

test.concurrent.for(AGENTS)(
  '%s: when both sides answer a question, the agent hears one answer, and the next question gets none from the pane',
  { timeout: ROUNDS * 15_000 + 120_000 },
  async (agent, { onTestFinished }) => {
    const rig = await AgentRig.with(agent, [], undefined, {}, onTestFinished);
    if (agent === 'codex') {
      await rig.say('/plan');
      await rig.shows(rig.id, 'Plan mode');
    }
    for (const [round, lead] of leadsOf(seededRandom(SEED)).entries()) {
      const story = `round ${round}: the pane is ${Math.round(lead)} ms before Enter`;
      const before = rig.model.results.length;
      const answer = (ask: OpenAsk, flour: string) => rig.answerAsk(ask, { fields: { 'Which flour?': flour } });
      await rig.raise(SINGLE_QUESTION[agent], SINGLE_QUESTION[agent]);
      const [ask] = await rig.openAsks(1);
      // Enter takes the first option, which is Rye.
      const wasTaken = await race(rig, ask, lead, () => answer(ask, 'Spelt'), '\r');
      await eventually(async () => {
        const [next] = (await rig.tab(rig.id)).asks;
        if (next?.answerable && next.id !== ask.id) await answer(next, 'Rye');
        expect(rig.model.results, story).toHaveLength(before + 2);
      });
      await rig.isIdle();
      const [first, second] = rig.model.results.slice(before).map((result) => result.match(/Rye|Spelt/g)?.join());
      if (!Number.isFinite(lead)) expect(wasTaken, story).toBe(lead > 0);
      expect([first, second], story).toEqual([wasTaken ? 'Spelt' : 'Rye', 'Rye']);
    }
    expect(rig.model.heard, 'no answer goes as a message').not.toContain('The user answered');
    expect(rig.log).toBe('');
  },
);

test.concurrent('codex: when changes to a plan race Esc in the terminal, they arrive once, and nothing starts the plan', {
  timeout: 240_000,
}, async ({ onTestFinished }) => {
  const rig = await AgentRig.with('codex', [], undefined, {}, onTestFinished);
  await rig.say('/plan');
  await rig.shows(rig.id, 'Plan mode');
  const random = seededRandom(SEED);
  for (const [round, lead] of [-Infinity, -random() * SKEW_MS, Infinity].entries()) {
    await rig.isIdle();
    const plan = await rig.raise(...proposing('codex', rig.model, `# Plan ${round}`));
    await expect(rig.answerAsk(plan, { action: 'approve' })).rejects.toThrow('in the terminal');
    const text = `Less salt in round ${round}`;
    const send = () => rig.viewer.send({ kind: 'page', ...plan.shownAs, action: 'request-changes' }, { text });
    expect(await race(rig, plan, lead, send, ESC)).toBe(true);
    await eventually(() => expect(rig.model.results.filter((result) => result.includes(text))).toHaveLength(1));
  }
  expect(rig.model.heard).not.toContain('Implement the plan');
});

test.concurrent.for(['claude', 'opencode'])(
  '%s: when Approve races a No in the terminal, the plan is approved only if the pane was told so',
  { timeout: 240_000 },
  async (agent, { onTestFinished }) => {
    const rig = await AgentRig.with(agent, PLAN_MODE[agent], undefined, {}, onTestFinished);
    await rig.say('look around');
    await rig.hears('look around');
    const random = seededRandom(SEED);
    // The terminal is well ahead in the first round and the pane in the last. An approval ends plan mode, and the race.
    const leads = [-1000, -random() * SKEW_MS, -random() * 20, 1000];
    const stored = async () => (await rig.call('sessions.pages', { id: rig.id })).flatMap(({ answers }) => answers);
    for (const [round, lead] of leads.entries()) {
      await rig.isIdle();
      const plan = await rig.raise(...proposing(agent, rig.model, `# Plan ${round}`));
      await delay(DEAF_MS);
      const approval = { action: 'approve', fields: { mode: plan.choices[0].id } };
      let refusal = '';
      const [answer] = await Promise.all([
        delay(Math.max(0, -lead))
          .then(() => rig.answerAsk(plan, approval))
          .catch((error) => {
            refusal = error.message;
            expect(refusal).toMatch(MAY_LOSE);
          }),
        lead < 1000 && delay(Math.max(0, lead)).then(() => rig.press(ESC)),
      ]);
      if (round === 0 || lead === 1000) expect(Boolean(answer), `the pane won round ${round}`).toBe(lead > 0);
      expect(await stored(), `round ${round}`).toMatchObject(answer ? [{ stage: 'delivered' }] : []);
      if (answer) {
        const [path] = /\/[^\s"]*plans\/[\w-]+\.md/.exec(rig.model.requests.at(-1).body);
        // An Esc that comes just too late for the dialog stops the turn, and the model then hears with the next message.
        if (lead < 1000) {
          await rig.isIdle();
          await rig.press('\x15');
          await eventually(() => rig.say('carry on'));
        }
        await rig.hears(/has approved|User approved/);
        expect(rig.sandbox.read(path), 'the plan to carry out').toBe(rig.sandbox.read(rig.pathOf(plan.shownAs.page)));
        break;
      }
      expect(rig.model.results.join()).not.toMatch(/has approved|User approved/);
      if (refusal.includes('may have left plan mode')) break;
      await rig.press('\x15');
    }
    expect(rig.model.heard, 'no approval goes as a message').not.toContain('The user answered');
  },
);
