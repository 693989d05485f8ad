import './new-task.css';
import { formatBytes, LIMITS } from '@shared/limits';
import { MAKING_WORKTREE } from '@shared/writes';
import { type KeyboardEvent, type ReactElement, useEffect, useState } from 'react';
import { inFront, useApp } from '../base/app-store';
import { request } from '../base/bridge';
import { act } from '../base/failures';
import { RunningWriteView, useRunningWrites } from '../base/running-writes';
import { closeDialog, Dialog } from '../ui/Dialog';
import { lastSegment } from '../ui/format';
import { LimitedTextArea } from '../ui/LimitedTextArea';
import { Problem } from '../ui/Problem';
import { StayingButtons } from '../ui/StayingButtons';

/** A prompt outlasts a stray Escape, and a restart. */
const KEPT_PROMPT = 'task-prompt';

export function NewTaskDialog({ dir }: { dir: string }): ReactElement {
  const { agents = [], settings } = useApp();
  const choices = agents.filter(({ installed, takesPrompt }) => installed && takesPrompt);
  const hasNone = choices.length === 0;
  // One may have been installed since the app started.
  useEffect(() => void (hasNone && act('agents.refresh', inFront())), [hasNone]);
  const [picked, setPicked] = useState<string[]>();
  const chosen = picked ?? [(choices.find(({ id }) => id === settings.defaultAgent) ?? choices[0])?.id ?? []].flat();
  const [prompt, setPrompt] = useState(localStorage.getItem(KEPT_PROMPT) ?? '');
  const [branch, setBranch] = useState('');
  const [isTooLong, setTooLong] = useState(false);
  const [isStarting, setStarting] = useState(false);
  const making = useRunningWrites(dir, isStarting).filter(({ doing }) => doing.startsWith(MAKING_WORKTREE));
  const start = async (): Promise<void> => {
    if (chosen.length === 0)
      throw new Error(choices.length > 0 ? 'Choose an agent.' : 'A task needs Claude Code, Codex or OpenCode.');
    setStarting(true);
    const starting = request('newTask.start', { dir, agents: chosen, prompt, branch: branch.trim() || undefined });
    if (!(await starting.finally(() => setStarting(false)))) return;
    localStorage.removeItem(KEPT_PROMPT);
    closeDialog();
  };
  const onKeyDown = (event: KeyboardEvent<HTMLElement>): void => {
    const isSending = event.ctrlKey || event.metaKey || event.currentTarget instanceof HTMLInputElement;
    if (event.key === 'Enter' && isSending && !event.nativeEvent.isComposing)
      event.currentTarget.closest('.dialog')?.querySelector<HTMLElement>('footer .primary')?.click();
  };
  return (
    <Dialog title={`New task in ${lastSegment(dir)}`} className="wide new-task">
      <LimitedTextArea
        className="field"
        aria-label="Prompt"
        placeholder="What should be done?"
        value={prompt}
        onChange={({ target }) => {
          setPrompt(target.value);
          setTooLong(false);
          localStorage.setItem(KEPT_PROMPT, target.value);
        }}
        limitBytes={LIMITS.promptBytes}
        onOverflow={() => setTooLong(true)}
        onKeyDown={onKeyDown}
      />
      {isTooLong && (
        <Problem text={`That would make the prompt longer than its limit of ${formatBytes(LIMITS.promptBytes)}.`} />
      )}
      <fieldset className="row" aria-label="Agents">
        {choices.map(({ id, name }) => (
          <label key={id} className="chip">
            <input
              type="checkbox"
              checked={chosen.includes(id)}
              onChange={({ target }) =>
                setPicked(target.checked ? [...chosen, id] : chosen.filter((each) => each !== id))
              }
            />
            {name}
          </label>
        ))}
        <input
          className="field grow"
          aria-label="Branch"
          placeholder="Branch: named after the prompt"
          value={branch}
          onChange={({ target }) => setBranch(target.value)}
          onKeyDown={onKeyDown}
        />
      </fieldset>
      <p className="dim">Each agent gets a branch and a worktree of its own, from the last commit here.</p>
      {making.map((write) => (
        <RunningWriteView key={write.id} write={write} />
      ))}
      <StayingButtons label={chosen.length > 1 ? `Start ${chosen.length} tasks` : 'Start task'} run={start} />
    </Dialog>
  );
}
