import type { Attempt } from '@shared/attempts';
import type { TaskView } from '@shared/task';
import { STAGE_NAMES } from '@shared/task-steps';
import { type ReactElement, useEffect, useState } from 'react';
import { request } from '../base/bridge';
import { showFailure } from '../base/failures';
import { useHistoryActivity } from '../base/history-activity';
import { showInChanges } from '../base/spot-in-changes';
import { Button } from '../ui/Button';
import { closeDialog } from '../ui/Dialog';
import { formatCost, formatCount, formatDuration, formatTokens, joinFacts } from '../ui/format';
import { Problem } from '../ui/Problem';
import { previewOf } from '../ui/text-size';
import { useLoaded } from '../ui/use-loaded';
import { nameOf, nameOfOriginal } from './names';
import { Prompts } from './Prompts';

const MINUTE_MS = 60_000;

function formatWork(ms: number): string {
  return ms < MINUTE_MS ? `${Math.max(1, Math.round(ms / 1000))} s` : formatDuration(ms);
}

/** Every column has every row, so that they line up. */
function factsOf({ stage, files, added, removed }: TaskView, attempt: Attempt): [string, string | undefined][] {
  const { model, costUsd, tokens, workedMs } = attempt;
  return [
    ['Model', model],
    ['Stage', STAGE_NAMES[stage]],
    ['Size', files > 0 ? joinFacts(formatCount(files, 'file'), `+${added} −${removed}`) : 'No changes'],
    ['Cost', formatCost(costUsd)],
    ['Tokens', tokens === undefined ? undefined : formatTokens(tokens)],
    ['Time', workedMs === undefined ? undefined : formatWork(workedMs)],
  ];
}

/** Among retries the agent is the same, so each says where it began. */
function beginningOf({ retryOf }: TaskView): [string, string] {
  const began = retryOf && `Before turn ${retryOf.turn} of ${retryOf.branch ?? nameOfOriginal(retryOf)}`;
  return ['Began', began ?? 'As a first attempt'];
}

export function ShowChanges({ dir }: { dir: string }): ReactElement {
  const show = (): void => {
    closeDialog();
    showInChanges({ checkout: dir }).catch(showFailure);
  };
  return <Button kind="link" label="Show its changes" onClick={show} />;
}

interface Props {
  task: TaskView;
  isAmongRetries: boolean;
  /** The retries of its own turns. */
  retries: TaskView[];
  onPrompt(prompt: string): void;
  onKeep?(task: TaskView): void;
}

export function AttemptColumn({ task, isAmongRetries, retries, onPrompt, onKeep }: Props): ReactElement {
  const { dir, since, stage } = task;
  const [openedAt] = useState(Date.now);
  // The first reading has History index the subagents, whose tokens count too.
  const hasIndexed = useHistoryActivity(({ indexedAt = 0 }) => indexedAt > openedAt);
  const { value, failure } = useLoaded(() => request('attempts.read', { dir }), [dir, since, stage, hasIndexed]);
  const { prompt, reply, problem } = value ?? {};
  useEffect(() => void (prompt && onPrompt(previewOf(prompt))), [prompt, onPrompt]);
  const facts = [...(isAmongRetries ? [beginningOf(task)] : []), ...factsOf(task, value ?? {})];
  return (
    <article className="attempt" aria-label={nameOf(task)}>
      <header>
        <h3 className="clip">{task.agentName ?? task.title}</h3>
        <p className="dim clip" title={task.branch}>
          {task.branch}
        </p>
      </header>
      <dl>
        {facts.map(([name, fact]) => (
          <div key={name} className="row">
            <dt className="dim">{name}</dt>
            <dd className={`clip ${fact ? 'selectable' : 'dim'}`} title={fact || 'Not reported'}>
              {fact || '–'}
            </dd>
          </div>
        ))}
      </dl>
      {isAmongRetries && <Prompts retries={retries} own={{ task, prompt }} />}
      <Problem text={failure ?? task.problem ?? problem} />
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <section className="scroller selectable last-reply" aria-label="Last reply" tabIndex={0}>
        {reply?.text ?? <span className="dim">{value ? 'No reply to show.' : !failure && 'Looking…'}</span>}
        {reply?.isCut && <p className="dim">Only the start of this reply could be read.</p>}
      </section>
      <div className="row">
        <ShowChanges dir={dir} />
        <span className="grow" />
        {onKeep && <Button label="Keep this one" onClick={() => onKeep(task)} />}
      </div>
    </article>
  );
}
