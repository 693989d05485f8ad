import type { Tab } from '@shared/app-state';
import type { OpenAsk } from '@shared/ask';
import { messageOf } from '@shared/errors';
import { LIMITS } from '@shared/limits';
import { type ReactElement, useState } from 'react';
import { request } from '../base/bridge';
import { showFailure } from '../base/failures';
import { useUnsent } from '../base/unsent';
import { Problem } from '../ui/Problem';
import { inPlainSight } from '../ui/plain-sight';
import { useSteady } from '../ui/use-steady';

interface LineProps {
  name: string;
  label: string;
  /** May give a note on what became of it. */
  send(text: string): Promise<string | undefined>;
}

function OneLine({ name, label, send }: LineProps): ReactElement {
  const [text, setText] = useUnsent(name);
  const [note, setNote] = useState<string>();
  const [isSending, setSending] = useState(false);
  const submit = async (): Promise<void> => {
    setSending(true);
    try {
      setNote(await send(text));
      setText('');
    } catch (error) {
      setNote(`Not sent. ${messageOf(error)}`);
    }
    setSending(false);
  };
  return (
    <>
      <input
        className="field"
        aria-label={label}
        placeholder={label}
        maxLength={LIMITS.fieldCharacters}
        readOnly={isSending}
        value={text}
        onChange={({ target }) => setText(target.value)}
        onKeyDown={({ key, nativeEvent }) =>
          key === 'Enter' && !nativeEvent.isComposing && text.trim() && !isSending && void submit()
        }
      />
      <Problem text={note} />
    </>
  );
}

export function QuickReply({ tab: { id, title } }: { tab: Tab }): ReactElement {
  const send = async (text: string): Promise<string | undefined> => {
    const [sending] = await request('composer.sendToEach', { ids: [id], text });
    if (sending?.outcome === 'refused') throw new Error(sending.obstacle);
    return sending?.obstacle && `Kept in its queue. ${sending.obstacle}`;
  };
  return <OneLine name={`reply ${id}`} label={`Reply to ${title}`} send={send} />;
}

export function QuickChoice({ ask, short }: { ask: OpenAsk; short: NonNullable<OpenAsk['short']> }): ReactElement {
  const { id: askId, sessionId, shownAs } = ask;
  const { field, otherField, options } = short;
  const { ref, isSteady, ifSteady } = useSteady<HTMLDivElement>(askId);
  const answer = async (name: string, value: string): Promise<undefined> => {
    if (!shownAs) throw new Error('Answer this in the terminal.');
    const seen = { ...shownAs, action: null, fields: { [name]: value }, ask: { sessionId, id: askId } };
    await request('answers.send', {
      key: crypto.randomUUID(),
      sentAt: Date.now(),
      target: { kind: 'page', ...seen },
      draft: {},
    });
  };
  return (
    <>
      <div ref={ref} className="quick-options">
        {options.map(({ label, description }) => (
          <button
            key={label}
            type="button"
            className="button"
            disabled={!isSteady}
            onClick={ifSteady(() => void answer(field, label).catch(showFailure))}
          >
            {inPlainSight(label)} {description && <span className="dim">{description}</span>}
          </button>
        ))}
      </div>
      {otherField && (
        <OneLine name={`other ${sessionId}`} label="Another answer" send={(text) => answer(otherField, text)} />
      )}
    </>
  );
}
