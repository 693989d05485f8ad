import type { Tab } from '@shared/app-state';
import { describeConflict, type TabConflict } from '@shared/task';
import { firstConflict } from '@shared/task-steps';
import type { ReactElement } from 'react';
import { useApp } from '../base/app-store';
import { openAddress } from '../base/previews';
import { formatAge, formatMemory } from '../ui/format';
import { inPlainSight } from '../ui/plain-sight';
import { useNow } from '../ui/use-now';

/** An agent with its tools stays well under this. */
const UNUSUAL_BYTES = 2 * 2 ** 30;
/** More would crowd out the title. The tab's menu lists them all. */
const PORTS_SHOWN = 3;

export function Ports({ id, ports }: Pick<Tab, 'id' | 'ports'>): ReactElement[] {
  return ports.slice(0, PORTS_SHOWN).map((port) => (
    // biome-ignore lint/a11y: a tab can hold no control. The keyboard has "Preview a port or address".
    <span
      key={port}
      className="link tab-port"
      title={`Preview localhost:${port}`}
      onClick={(event) => {
        event.stopPropagation();
        openAddress(id, `http://localhost:${port}/`, event.altKey);
      }}
    >
      :{port}
    </span>
  ));
}

export function Unread({ unreadPages }: Pick<Tab, 'unreadPages'>): ReactElement | null {
  return unreadPages > 0 ? <span className="count">{unreadPages}</span> : null;
}

export function Memory({
  memoryBytes,
  memoryWarning,
}: Pick<Tab, 'memoryBytes' | 'memoryWarning'>): ReactElement | null {
  if (!memoryBytes || (memoryBytes < UNUSUAL_BYTES && !memoryWarning)) return null;
  return <span className={memoryWarning ? 'caution' : 'dim'}>{formatMemory(memoryBytes)}</span>;
}

export function Age({ since }: { since: string | null }): ReactElement {
  const now = useNow();
  return <span className="age small dim">{since && formatAge(since, now)}</span>;
}

/** The mark is one word, so that the row's own branch keeps its room. The tooltip says with what, and where. */
export function Branch({ name, conflicts }: { name: string; conflicts: TabConflict[] }): ReactElement {
  const first = firstConflict(conflicts);
  return (
    <>
      <span className="grow clip">{inPlainSight(name)}</span>
      {first && (
        <span className={first.overlaps ? '' : 'caution'} title={conflicts.map(describeConflict).join('\n')}>
          {first.isMerging ? 'merging' : first.overlaps ? 'overlap' : 'conflict'}
        </span>
      )}
    </>
  );
}

/** Whether the session has something in the inbox. */
export function useIsNews(id: string | undefined): boolean {
  return useApp(({ inbox }) => id !== undefined && inbox.some(({ sessionId }) => sessionId === id));
}
