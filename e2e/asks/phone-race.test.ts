import { LIMITS } from '@shared/limits';
import { expect, test } from 'vitest';
import { TestPhone } from '../core/support/phone';
import { seededRandom } from '../support/random';
import { AgentRig, eventually } from './agent-rig';

const ROUNDS = Math.ceil(Number(process.env.SOAK_ROUNDS ?? 30) / 5);
const SEED = Number(process.env.SOAK_SEED ?? 1);
const ONE_WAY_MS = 20;

test(`in ${ROUNDS} races with a link that drops, a command runs exactly if the phone was told so, and never late`, {
  timeout: ROUNDS * 20_000 + 120_000,
}, async () => {
  const rig = await AgentRig.with('claude');
  const phone = await TestPhone.pairedWith(rig);
  const random = seededRandom(SEED);
  phone.network.delayMs = ONE_WAY_MS;
  const raise = async (file: string) => {
    const ask = await rig.raise({ shell: `touch ${file}`, ask: true });
    const { digest } = await phone.read('asks.details', { id: rig.id, askId: ask.id });
    await phone.is('connected');
    return {
      ask,
      allow: () => phone.act('asks.decide', { id: rig.id, askId: ask.id, isAllowed: true, reason: '', digest }),
    };
  };

  for (let round = 0; round < ROUNDS; round++) {
    const { ask, allow } = await raise(`loaf-${round}`);
    const [refusal] = await Promise.all([allow().catch(String), phone.dropsIn(random() * 3 * ONE_WAY_MS)]);
    // On a busy machine, connecting again can itself take too long.
    if (refusal) expect(refusal, `round ${round}`).toContain('nothing was done');
    if (refusal) await rig.decide(ask, false);
    await rig.isIdle();
    expect(rig.has(`loaf-${round}`), `round ${round}`).toBe(!refusal);
  }

  const { ask, allow } = await raise('stale');
  phone.network.cut();
  await phone.is('unreachable');
  await expect(allow()).rejects.toThrow('cannot be reached');
  phone.network.restore();
  await phone.is('connected');

  phone.network.stall();
  const late = allow();
  rig.setClock(LIMITS.phoneLateMs / 1000 + 1);
  phone.network.restore();
  await expect(late).rejects.toThrow('too long to reach the computer');
  await rig.decide(ask, false);
  await rig.isIdle();
  await expect(allow()).rejects.toThrow('no longer waiting');
  await eventually(() => expect(phone.state.tabs[0].asks).toEqual([]));
  expect([rig.has('stale'), rig.log]).toEqual([false, '']);
});
