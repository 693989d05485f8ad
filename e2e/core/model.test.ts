import { setTimeout as delay } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { processDetails } from '../../electron/system/processes/process-details';
import { processesOfEach } from '../../electron/system/processes/process-tree';
import { HostRig } from '../hosts/host-rig';
import { Repository } from '../support/repository';
import { canHaveHost } from '../support/ssh-host';
import { ANSWER_STEPS, AnswerSequence, type Machines } from './support/answer-sequence';
import { TestPhone } from './support/phone';
import { Rig } from './support/rig';
import { Sequence, STEP_WEIGHTS } from './support/sequence';

const SEQUENCES = Number(process.env.SOAK_SEQUENCES ?? 60);
const SEED = Number(process.env.SOAK_SEED ?? 1);
/** A sequence mostly waits, so several machines share the cores. */
const MACHINES = 3;
/** So that a stall is noticed within the sequence. A busy machine then looks stalled now and then, which must do no harm either. */
const HEARTBEAT_MS = 40;

function stepsOf(weights: Record<string, number>) {
  const action = fc.oneof(
    ...Object.entries(weights).map(([name, weight]) => ({ arbitrary: fc.constant(name), weight })),
  );
  return fc.array(fc.record({ action, pick: fc.nat(11), overlapsNext: fc.boolean() }), {
    minLength: 6,
    maxLength: 16,
    size: 'max',
  });
}

/** The steps repeat with the seed, but their timing does not, so shrinking would mislead. */
const NO_SHRINKING = { endOnFailure: true, unbiased: true, includeErrorInReport: true };

test(`in ${SEQUENCES} sequences, no accepted answer or page is lost, and no program is ended unasked`, {
  timeout: SEQUENCES * 3000 + 60_000,
}, async () => {
  const runs = Array.from({ length: MACHINES }, async (_, machine) => {
    const rig = new Rig(HEARTBEAT_MS);
    onTestFinished(() => rig.dispose());
    await fc.assert(
      fc.asyncProperty(stepsOf(STEP_WEIGHTS), (steps) => new Sequence(rig).run(steps)),
      { ...NO_SHRINKING, seed: SEED * MACHINES + machine, numRuns: Math.ceil(SEQUENCES / MACHINES) },
    );
  });
  await Promise.all(runs);
});

/** Several steps may ask for this at once. */
function restarter(rig: Rig): () => Promise<void> {
  let last = Promise.resolve();
  return () => {
    last = last.then(() =>
      rig.state().then(
        () => {},
        () =>
          rig
            .kill()
            .then(() => rig.start())
            .catch(() => {}),
      ),
    );
    return last;
  };
}

function checkAnswers(machines: Machines, numRuns: number): Promise<void> {
  const { project, env } = machines.far.sandbox;
  Repository.at(project, env, { 'a.ts': 'a\n' }).write({ 'a.ts': 'b\n' });
  const property = fc.asyncProperty(stepsOf(ANSWER_STEPS), (steps) => new AnswerSequence(machines).run(steps));
  return fc.assert(property, { ...NO_SHRINKING, seed: SEED, numRuns });
}

const ANSWERS = 'every kind of answer from two viewers is stored once and reaches its agent';
const [LOCAL, ON_HOST] = [Math.ceil(SEQUENCES / 5), Math.ceil(SEQUENCES / 10)];

test(`in ${LOCAL} sequences with kills and a failing disk, ${ANSWERS}`, {
  timeout: LOCAL * 5000 + 60_000,
}, async () => {
  const rig = await Rig.start();
  const restart = restarter(rig);
  const faults = [
    () => rig.kill(),
    (pick) => rig.killAtWrite(1 + (pick >> 1)),
    (pick) => rig.failEvery(1 + (pick % 4)),
  ];
  const recover = (): Promise<void> => {
    rig.failEvery(0);
    rig.killAtWrite(0);
    return restart();
  };
  await checkAnswers({ near: rig, far: rig, dir: rig.sandbox.project, faults, recover }, LOCAL);
});

test(`in ${ON_HOST} sequences with a phone whose link drops, ${ANSWERS}`, {
  timeout: ON_HOST * 10_000 + 60_000,
}, async () => {
  const rig = await Rig.start();
  const phone = await TestPhone.pairedWith(rig);
  phone.network.delayMs = 5;
  const restart = restarter(rig);
  const faults = [(pick) => phone.dropsIn(pick * 2), () => phone.dropsIn(0), () => rig.kill().then(restart)];
  const recover = async (): Promise<void> => {
    await restart();
    await phone.is('connected');
  };
  await checkAnswers({ near: rig, far: rig, dir: rig.sandbox.project, phone: phone.viewer, faults, recover }, ON_HOST);
});

test.runIf(canHaveHost)(
  `in ${ON_HOST} sequences on a host, with cuts and kills at both ends, ${ANSWERS}`,
  { timeout: ON_HOST * 10_000 + 60_000 },
  async () => {
    const rig = await HostRig.start();
    const { near, far, host, dir } = rig;
    const restart = restarter(near);
    const killFarCore = async () => {
      const [pids] = await processesOfEach([{ marker: `TEST_SANDBOX=${far.sandbox.root}` }]);
      for (const pid of pids)
        if ((await processDetails.commandLineOf(pid)).includes('--for-ssh')) process.kill(pid, 'SIGKILL');
    };
    const faults = [
      () => host.relay.cut(),
      (pick) => near.killAtWrite(1 + (pick >> 1)),
      (pick) => delay(pick * 3).then(killFarCore),
    ];
    const recover = async (): Promise<void> => {
      host.relay.restore();
      near.killAtWrite(0);
      await restart();
      await expect
        .poll(
          () =>
            rig
              .connect()
              .then(() => near.call('pages.list', { agent: 'shell', id: 'none', host: 'mill' }))
              .then(() => rig.view(), String),
          { timeout: 40_000 },
        )
        .toMatchObject({ state: 'connected' });
    };
    await checkAnswers({ near, far, dir, host: 'mill', faults, recover }, ON_HOST);
  },
);
