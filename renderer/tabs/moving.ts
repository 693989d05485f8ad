import { useApp } from '../base/app-store';
import { request } from '../base/bridge';
import { showFailure } from '../base/failures';
import { type Row, rowsIn } from '../base/session-rows';

/** The rows among which this session's can be moved: those of its workspace with the same row above them. */
function siblingsOf(id: string | undefined): Row[] {
  const state = useApp.getState();
  const rows = rowsIn(state, state.tabs.find((tab) => tab.id === id)?.workspace);
  const own = rows.find(({ key }) => key === id);
  return rows.filter(({ parentKey, sessionIds }) => own && parentKey === own.parentKey && sessionIds.length > 0);
}

export function canMoveBeside(id: string | undefined, targetId: string): boolean {
  return id !== targetId && siblingsOf(id).some(({ key }) => key === targetId);
}

/** Moves a session's row, with all that is nested in it. */
export async function moveBeside(id: string | undefined, targetKey: string, side: 'before' | 'after'): Promise<void> {
  const siblings = siblingsOf(id);
  const moved = siblings.find(({ key }) => key === id);
  const others = siblings.filter((row) => row !== moved);
  const at = others.findIndex(({ key }) => key === targetKey);
  if (!moved || at < 0) return;
  const beforeId = others[side === 'before' ? at : at + 1]?.sessionIds[0];
  try {
    for (const each of moved.sessionIds) await request('sessions.move', { id: each, beforeId });
  } catch (error) {
    showFailure(error);
  }
}

export function moveActiveTab(step: -1 | 1): void {
  const { activeId } = useApp.getState();
  const siblings = siblingsOf(activeId);
  const neighbour = siblings[siblings.findIndex(({ key }) => key === activeId) + step];
  if (neighbour) void moveBeside(activeId, neighbour.key, step < 0 ? 'before' : 'after');
}
