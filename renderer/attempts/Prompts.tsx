// What an attempt was asked. Retries may differ only in a prompt's last words, so each is shown whole.
import type { TaskView } from '@shared/task';
import type { ReactElement } from 'react';
import { request } from '../base/bridge';
import { previewOf } from '../ui/text-size';
import { useLoaded } from '../ui/use-loaded';

/** As many as the Timeline has of one. */
const PROMPT_CHARACTERS = 100_000;

/** `absence` stands in for a prompt that is not known. */
function Prompt({ caption, text, absence }: { caption: string; text?: string; absence: string }): ReactElement {
  return (
    <div className="attempt-prompt">
      <p className="dim">{caption}</p>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <section className="scroller selectable" aria-label={caption} tabIndex={0}>
        {text ? previewOf(text, PROMPT_CHARACTERS) : <span className="dim">{absence}</span>}
      </section>
    </div>
  );
}

function RetriedPrompt({ retry: { dir, retryOf }, own }: { retry: TaskView; own?: string }): ReactElement | null {
  const { value, failure } = useLoaded(async () => ({ text: await request('attempts.retriedPrompt', { dir }) }), [dir]);
  if (own !== undefined && value?.text === own.trim()) return null;
  const absence = failure ?? (value ? 'It is no longer in History.' : 'Looking…');
  return <Prompt caption={`Prompt of turn ${retryOf?.turn}`} text={value?.text} absence={absence} />;
}

interface Props {
  /** The retries of its turns. */
  retries: TaskView[];
  /** The task that it is, and the prompt that began that. */
  own?: { task: TaskView; prompt?: string };
}

/** A retry's own prompt, and the prompt of each turn that was tried again, which stands in for a first attempt's own. */
export function Prompts({ retries, own }: Props): ReactElement {
  const showsOwn = own !== undefined && (own.task.retryOf !== undefined || retries.length === 0);
  const byTurn = new Map(retries.map((retry) => [retry.retryOf?.turn ?? 0, retry]));
  return (
    <>
      {showsOwn && <Prompt caption="Prompt" text={own.prompt} absence="–" />}
      {[...byTurn]
        .sort(([a], [b]) => a - b)
        .map(([turn, retry]) => (
          <RetriedPrompt key={turn} retry={retry} own={showsOwn ? own.prompt : undefined} />
        ))}
    </>
  );
}
