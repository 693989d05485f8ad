import { Status } from '@shared/session';
import { z } from 'zod';

const { model, effort, context, quotas, costUsd } = Status.shape;
const time = z.string().refine((text) => !Number.isNaN(Date.parse(text)));

/** What an agent reported, less any part that is not a valid figure or time, so that the other parts still show. */
export const SoundStatus = z.object({
  model: model.catch(undefined),
  effort: effort.catch(undefined),
  context: context.catch(undefined),
  quotas: quotas.catch(undefined),
  costUsd: costUsd.catch(undefined),
  updatedAt: time.optional().catch(undefined),
});
