import type { Quota, Status } from '@shared/session';
import { z } from 'zod';

/** A part that is null or has changed shape is left out, and the rest is still used. */
export function lenient<T>(schema: z.ZodType<T>): z.ZodCatch<z.ZodOptional<z.ZodType<T>>> {
  return schema.optional().catch(undefined);
}

/** A figure that is missing or has changed shape counts as 0. */
export const Count = z.number().catch(0);

export function quotaOf(windowMinutes: number, usedPercent: number, resetsAtSeconds: number | undefined): Quota {
  const reset = new Date((resetsAtSeconds ?? Number.NaN) * 1000);
  return {
    windowMinutes,
    leftPercent: Math.max(0, Math.round((100 - usedPercent) * 10) / 10),
    resetsAt: Number.isNaN(reset.getTime()) ? undefined : reset.toISOString(),
  };
}

/** When the last of the spent windows resets. */
export function limitResetOf(status: Status | undefined): string | undefined {
  const spent = status?.quotas?.filter(({ leftPercent }) => leftPercent <= 0) ?? [];
  return spent
    .flatMap(({ resetsAt }) => resetsAt ?? [])
    .sort()
    .at(-1);
}
