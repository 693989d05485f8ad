import fc from 'fast-check';
import { onTestFinished, test } from 'vitest';
import { Rig } from './support/rig';
import { Sequence, STEP_WEIGHTS } from './support/sequence';

const SEQUENCES = Number(process.env.SOAK_SEQUENCES ?? 200);
const SEED = Number(process.env.SOAK_SEED ?? 1);
/** A sequence mostly waits, so several machines share the cores. */
const MACHINES = 3;
/** So that a stall is noticed within the sequence. A busy machine then looks stalled now and then, which must do no harm either. */
const HEARTBEAT_MS = 40;

const step = fc.record({
  action: fc.oneof(
    ...Object.entries(STEP_WEIGHTS).map(([action, weight]) => ({ arbitrary: fc.constant(action), weight })),
  ),
  pick: fc.nat(11),
  overlapsNext: fc.boolean(),
});

test(`in ${SEQUENCES} sequences, no accepted answer or page is lost, and no program is ended unasked`, {
  timeout: SEQUENCES * 3000 + 60_000,
}, async () => {
  const runs = Array.from({ length: MACHINES }, async (_, machine) => {
    const rig = new Rig(HEARTBEAT_MS);
    onTestFinished(() => rig.dispose());
    await fc.assert(
      fc.asyncProperty(fc.array(step, { minLength: 6, maxLength: 16, size: 'max' }), (steps) =>
        new Sequence(rig).run(steps),
      ),
      // The steps repeat with the seed, but their timing does not, so shrinking would mislead.
      {
        seed: SEED * MACHINES + machine,
        numRuns: Math.ceil(SEQUENCES / MACHINES),
        endOnFailure: true,
        unbiased: true,
        includeErrorInReport: true,
      },
    );
  });
  await Promise.all(runs);
});
