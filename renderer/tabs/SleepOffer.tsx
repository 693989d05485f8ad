import type { AppState, Tab } from '@shared/app-state';
import { X } from 'lucide-react';
import type { ReactElement } from 'react';
import { create } from 'zustand';
import { useShallow } from 'zustand/react/shallow';
import { shownTabs, useApp } from '../base/app-store';
import { act } from '../base/failures';
import { Button } from '../ui/Button';
import { confirmFirst } from '../ui/Dialog';
import { formatCount, formatMemory } from '../ui/format';
import { IconButton } from '../ui/IconButton';
import { useNow } from '../ui/use-now';

const IDLE_MS = 3_600_000;

/** The spells of idleness for which the user has said no. */
const useDeclined = create<{ spells: string[] }>()(() => ({ spells: [] }));

function spellOf({ id, since }: Tab): string {
  return `${id} ${since}`;
}

/** One that serves a port, or has something for the user, is of use while it is idle. */
function longIdle(state: AppState, now: number): Tab[] {
  const shown = shownTabs(state);
  return state.tabs.filter(
    (tab) =>
      tab.hasTurns &&
      tab.state === 'idle' &&
      now - Date.parse(tab.since ?? '') > IDLE_MS &&
      tab.ports.length + tab.queue.length === 0 &&
      !shown.includes(tab) &&
      !state.inbox.some(({ sessionId }) => sessionId === tab.id),
  );
}

export function SleepOffer(): ReactElement | null {
  const now = useNow();
  const { spells } = useDeclined();
  const idle = useApp(useShallow((state) => longIdle(state, now)));
  if (idle.every((tab) => spells.includes(spellOf(tab)))) return null;
  const agents = formatCount(idle.length, 'agent');
  const bytes = idle.reduce((sum, { memoryBytes }) => sum + (memoryBytes ?? 0), 0);
  const offer = (): void =>
    confirmFirst(
      `Put ${agents} to sleep?`,
      `${idle.map(({ title }) => title).join(', ')}. Each stops, with its background jobs, and resumes its conversation when you show it.`,
      {
        label: 'Put to sleep',
        run() {
          for (const { id } of idle) act('sessions.sleep', { id });
        },
      },
    );
  return (
    <p className="sleep-offer row dim">
      <span className="grow">
        {agents} idle for over an hour{bytes > 0 && `, in ${formatMemory(bytes)}`}.{' '}
        <Button kind="link" label="Put to sleep…" onClick={offer} />
      </span>
      <IconButton
        label="Keep them awake"
        icon={X}
        onClick={() => useDeclined.setState({ spells: idle.map(spellOf) })}
      />
    </p>
  );
}
