import type { Tab } from '@shared/app-state';
import type { ReactElement } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { useApp } from '../base/app-store';
import { act } from '../base/failures';
import { Button } from '../ui/Button';
import { formatMemory } from '../ui/format';
import { Notice } from '../ui/Notice';
import { useSteady } from '../ui/use-steady';

function Warning({ tab: { id, title, memoryBytes, memoryWarning } }: { tab: Tab }): ReactElement | null {
  // The warning comes unasked, over whatever the user was about to click.
  const { ref, isSteady, ifSteady } = useSteady<HTMLButtonElement>(id);
  if (!memoryWarning) return null;
  const { process, pid, processBytes, limitBytes } = memoryWarning;
  const text = (
    <>
      “{title}” is using {formatMemory(memoryBytes ?? 0)} of memory, past the {formatMemory(limitBytes)} that you are
      warned at. Its largest process is <b>{process}</b> ({pid}), with {formatMemory(processBytes)}.
    </>
  );
  const pause = ifSteady(() => act('sessions.setPaused', { id, isPaused: true }));
  const end = ifSteady(() => act('sessions.end', { id }));
  return (
    <Notice text={text} dismissLabel="Ignore until it grows" onDismiss={() => act('sessions.ignoreMemory', { id })}>
      <Button label="Pause" disabled={!isSteady} onClick={pause} />
      <Button ref={ref} label="End session" disabled={!isSteady} onClick={end} />
    </Notice>
  );
}

export function MemoryWarnings(): ReactElement[] {
  const warned = useApp(useShallow(({ tabs }) => tabs.filter(({ memoryWarning, paused }) => memoryWarning && !paused)));
  return warned.map((tab) => <Warning key={tab.id} tab={tab} />);
}
