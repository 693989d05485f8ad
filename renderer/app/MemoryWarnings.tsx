import type { Tab } from '@shared/app-state';
import { TriangleAlert, X } from 'lucide-react';
import type { ReactElement } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { useApp } from '../base/app-store';
import { act } from '../base/failures';
import { Button } from '../ui/Button';
import { formatMemory } from '../ui/format';
import { IconButton } from '../ui/IconButton';
import { useSteady } from '../ui/use-steady';

function Warning({ tab: { id, title, memoryBytes, memoryWarning } }: { tab: Tab }): ReactElement | null {
  // The warning comes unasked, over whatever the user was about to click.
  const { ref, isSteady, ifSteady } = useSteady<HTMLParagraphElement>(id);
  if (!memoryWarning) return null;
  const { process, pid, processBytes, limitBytes } = memoryWarning;
  return (
    <div className="message" role="alert">
      <TriangleAlert size={14} className="bad" aria-hidden />
      <div className="grow">
        <p className="selectable">
          “{title}” is using {formatMemory(memoryBytes ?? 0)} of memory, past the {formatMemory(limitBytes)} that you
          are warned at. Its largest process is <b>{process}</b> ({pid}), with {formatMemory(processBytes)}.
        </p>
        <p ref={ref} className="row message-buttons">
          <Button
            label="Pause"
            disabled={!isSteady}
            onClick={ifSteady(() => act('sessions.setPaused', { id, isPaused: true }))}
          />
          <Button label="End session" disabled={!isSteady} onClick={ifSteady(() => act('sessions.end', { id }))} />
        </p>
      </div>
      <IconButton label="Ignore until it grows" icon={X} onClick={() => act('sessions.ignoreMemory', { id })} />
    </div>
  );
}

export function MemoryWarnings(): ReactElement[] {
  const warned = useApp(useShallow(({ tabs }) => tabs.filter(({ memoryWarning, paused }) => memoryWarning && !paused)));
  return warned.map((tab) => <Warning key={tab.id} tab={tab} />);
}
