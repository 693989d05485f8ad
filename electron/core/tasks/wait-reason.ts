// Why a waiting task cannot start yet. It reads nothing but what it is given.
import { RESET_MARGIN_MS } from '@shared/accounts';
import type { Quota } from '@shared/session';
import type { WaitView } from '@shared/task-wait';
import type { Hold } from './task-records';

export interface Room {
  now: number;
  working: number;
  maxWorking: number;
  /** In percent. */
  reserve: number;
  /** The tightest window of the task's account. Absent if no figure is known. */
  quota?: Pick<Quota, 'leftPercent' | 'resetsAt'>;
}

/** Undefined if it may start. */
export function reasonToWait({ at, isReset, after }: Hold, room: Room): WaitView | undefined {
  const { now, working, maxWorking, reserve, quota } = room;
  if (at !== undefined && now < at + (isReset ? RESET_MARGIN_MS : 0))
    return { words: isReset ? 'for quota to reset, at' : 'until', time: new Date(at).toISOString() };
  if (after && !after.landedOn) return { words: `for ${after.branch} to land` };
  if (quota && quota.leftPercent <= reserve) {
    const figures = `${Math.floor(quota.leftPercent)}% left${reserve ? `, ${reserve}% in reserve` : ''}`;
    const words = `for quota (${figures})`;
    return quota.resetsAt ? { words: `${words} until`, time: quota.resetsAt } : { words };
  }
  return working >= maxWorking ? { words: `for room: ${working} of ${maxWorking} at work` } : undefined;
}
