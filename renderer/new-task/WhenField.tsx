import { splitPlace } from '@shared/places';
import { parseStartTime, type TaskWait, waitWords } from '@shared/task-wait';
import type { ReactElement } from 'react';
import { useApp } from '../base/app-store';
import { Select } from '../ui/Select';
import type { Choices } from './use-task-form';

type When = Pick<Choices, 'when' | 'time'>;

/** Throws if the time cannot be read. */
export function waitOf({ when, time }: When): TaskWait | undefined {
  if (when === 'now') return undefined;
  if (when === 'room' || when === 'reset') return { until: when };
  if (when !== 'time') return { until: 'landed', dir: when };
  if (!time.trim()) throw new Error('Give the time at which it is to start, such as 2:30.');
  return { until: 'time', at: parseStartTime(time) };
}

/** How the typed time is understood. Nothing while it cannot be read. */
function readingOf(time: string): string | undefined {
  try {
    return waitWords({ words: 'until', time: parseStartTime(time) });
  } catch {
    return undefined;
  }
}

interface Props extends When {
  dir: string | undefined;
  onChange(change: Partial<When>): void;
}

export function WhenField({ dir = '', when, time, onChange }: Props): ReactElement {
  const tasks = useApp((state) => state.tasks);
  const others = tasks.filter(
    (task) => (task.host ?? undefined) === splitPlace(dir).host && (!task.isLanded || task.dir === when),
  );
  const options: [string, string][] = [
    ['now', 'Start now'],
    ['room', 'When there is room'],
    ['time', 'At a time…'],
    ['reset', 'When quota resets'],
    ...others.map((task): [string, string] => [task.dir, `After “${task.title}” has landed`]),
  ];
  if (!options.some(([value]) => value === when)) options.push([when, 'After a task that is gone']);
  return (
    <span className="row task-when">
      <Select label="When" value={when} options={options} onChange={(picked) => onChange({ when: picked })} />
      {when === 'time' && (
        <input
          className="field"
          aria-label="Time"
          placeholder="23:30 or 11 pm"
          value={time}
          onChange={({ target }) => onChange({ time: target.value })}
        />
      )}
      {when === 'time' && <span className="dim clip">{readingOf(time)}</span>}
    </span>
  );
}
