import { z } from 'zod';
import { Folder } from './ids';

/** The four are disjoint: input leaves out what the cache gave or took, and output includes reasoning. */
export const Tokens = z.object({
  inputTokens: z.number(),
  outputTokens: z.number(),
  cacheReadTokens: z.number(),
  cacheWriteTokens: z.number(),
});
export type Tokens = z.infer<typeof Tokens>;

export const NO_TOKENS: Tokens = { inputTokens: 0, outputTokens: 0, cacheReadTokens: 0, cacheWriteTokens: 0 };

export function addTokens(a: Tokens, b: Tokens): Tokens {
  return {
    inputTokens: a.inputTokens + b.inputTokens,
    outputTokens: a.outputTokens + b.outputTokens,
    cacheReadTokens: a.cacheReadTokens + b.cacheReadTokens,
    cacheWriteTokens: a.cacheWriteTokens + b.cacheWriteTokens,
  };
}

export function sumTokens(all: Tokens[]): Tokens {
  return all.reduce(addTokens, NO_TOKENS);
}

/** No count goes below zero. */
export function subtractTokens(a: Tokens, b: Tokens): Tokens {
  return {
    inputTokens: Math.max(0, a.inputTokens - b.inputTokens),
    outputTokens: Math.max(0, a.outputTokens - b.outputTokens),
    cacheReadTokens: Math.max(0, a.cacheReadTokens - b.cacheReadTokens),
    cacheWriteTokens: Math.max(0, a.cacheWriteTokens - b.cacheWriteTokens),
  };
}

export function totalOf(tokens: Tokens): number {
  return tokens.inputTokens + tokens.outputTokens + tokens.cacheReadTokens + tokens.cacheWriteTokens;
}

/** Undefined unless at least one was reported. */
export function addCosts(...costs: (number | undefined)[]): number | undefined {
  const known = costs.filter((cost) => cost !== undefined);
  return known.length ? Number(known.reduce((sum, cost) => sum + cost).toFixed(8)) : undefined;
}

export const UsageDimension = z.enum(['day', 'agent', 'model', 'workspace']);
export type UsageDimension = z.infer<typeof UsageDimension>;

/** One row of `recto usage --json`. It has the dimensions that it is grouped by. */
export const UsageRow = z.object({
  day: z.string().optional(),
  agent: z.string().optional(),
  model: z.string().optional(),
  workspace: Folder.optional(),
  ...Tokens.shape,
  totalTokens: z.number(),
  costUsd: z.number().optional(),
});
export type UsageRow = z.infer<typeof UsageRow>;

export function groupUsage(rows: UsageRow[], by: UsageDimension[]): UsageRow[] {
  const groups = Map.groupBy(rows, (row) => by.map((dimension) => row[dimension]).join('\0'));
  return [...groups]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([, group]) => {
      const tokens = sumTokens(group);
      return {
        ...Object.fromEntries(by.map((dimension) => [dimension, group[0]?.[dimension]])),
        ...tokens,
        totalTokens: totalOf(tokens),
        costUsd: addCosts(...group.map(({ costUsd }) => costUsd)),
      };
    });
}

/** As YYYY-MM-DD. */
export function localDay(date: Date): string {
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toJSON()?.slice(0, 10) ?? '';
}

/** The local date this many days before today. */
export function dayBefore(days: number): string {
  const date = new Date();
  date.setDate(date.getDate() - days);
  return localDay(date);
}
