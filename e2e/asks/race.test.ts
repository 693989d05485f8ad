import { setTimeout as delay } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { seededRandom } from '../support/random';
import { AGENTS, type AgentId } from '../support/sandbox';
import { AgentRig, eventually } from './agent-rig';

const ROUNDS = Math.ceil(Number(process.env.SOAK_ROUNDS ?? 30) / AGENTS.length);
const SEED = Number(process.env.SOAK_SEED ?? 1);
/** Either side may be this far ahead of the other. */
const SKEW_MS = 120;
/** The agents ignore keys for a moment after a dialog opens, and the terminal would never win. */
const DEAF_MS = 700;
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

test.concurrent.for(AGENTS)(
  `%s: in ${ROUNDS} races with the pane, nothing runs that was not allowed, and nothing is left hanging`,
  { timeout: ROUNDS * 30_000 + 90_000 },
  async (agent, { onTestFinished }) => {
    const rig = await AgentRig.with(agent, [], undefined, {}, onTestFinished);
    const random = seededRandom(SEED * AGENTS.length + AGENTS.indexOf(agent));
    const names = Object.keys(RIVALS);
    const forbidden: string[] = [];
    for (let round = 0; round < ROUNDS; round++) {
      // Each rival comes at least once.
      const rival = names[round < names.length ? round : Math.floor(random() * names.length)];
      const [isAllowed, lead] = [random() < 0.5, (random() * 2 - 1) * SKEW_MS];
      const [asked, next] = [`asked-${round}`, `next-${round}`];
      const story = `round ${round}: the pane ${isAllowed ? 'allows' : 'denies'}, and ${Math.round(lead)} ms later the user ${rival}`;
      const terminalAllows = rival === names[0];
      // A second request follows, for a late click to land on. A late Enter would do so by the user's own hand.
      const files = terminalAllows ? [asked] : [asked, next];
      const ask = await rig.raise(...files.map((file) => ({ shell: `touch ${file}`, ask: true })));
      await rig.showsDialog();
      await delay(DEAF_MS);

      const [wasTaken] = await Promise.all([
        delay(Math.max(0, -lead))
          .then(() => rig.decide(ask, isAllowed))
          .then(
            () => true,
            () => false,
          ),
        delay(Math.max(0, lead)).then(() => RIVALS[rival](rig, agent)),
      ]);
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
    expect((await rig.processes()).filter((line) => /bin\/codex app-server/.test(line)).length).toBeLessThan(3);
    expect(rig.log).toBe('');
  },
);
