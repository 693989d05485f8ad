// Code that a comment suggests in place of its lines.
import type { ChangesComment } from '@shared/answering';
import { LIMITS } from '@shared/limits';
import { isWholeQuote } from '@shared/review';
import { type KeyboardEvent, type ReactElement, useState } from 'react';
import { Button } from '../ui/Button';
import { LimitedTextArea } from '../ui/LimitedTextArea';
import { describeExcess } from '../ui/text-size';
import type { CardReader } from './review-controller';

export function SuggestedCode({ code }: { code: string | undefined }): ReactElement | null {
  if (code === undefined) return null;
  return (
    <figure className="suggestion">
      <figcaption className="dim">{code ? 'Suggested code' : 'Suggests removing these lines'}</figcaption>
      {code && <pre>{code}</pre>}
    </figure>
  );
}

/** It begins as the lines are. A comment that is not on lines of the new file has none. */
export function SuggestionBox({
  reader,
  comment,
}: {
  reader: CardReader;
  comment: ChangesComment;
}): ReactElement | null {
  const { controller } = reader;
  const { id, line, endLine = line, side, quote, suggestion } = comment;
  const [isAskedFor, setAskedFor] = useState(false);
  const suggest = (code: string | undefined): void => controller.changeComment(id, { suggestion: code });
  if (!line || !endLine || side === 'old' || !isWholeQuote(quote, endLine - line + 1)) return null;
  if (suggestion === undefined) {
    const begin = (): void => {
      setAskedFor(true);
      suggest(quote);
    };
    return (
      <p>
        <Button kind="link" label="Suggest code" onClick={begin} />
      </p>
    );
  }
  const onKeyDown = (event: KeyboardEvent): void => {
    const { key, ctrlKey, metaKey, nativeEvent } = event;
    if (nativeEvent.isComposing || !(key === 'Escape' || (key === 'Enter' && (ctrlKey || metaKey)))) return;
    event.preventDefault();
    controller.tidyComments();
    reader.finishComment();
  };
  return (
    <div className="suggestion">
      <p className="row dim">
        <span className="grow">In place of these lines</span>
        <Button kind="link" label="Remove the suggestion" onClick={() => suggest(undefined)} />
      </p>
      <LimitedTextArea
        autoFocus={isAskedFor}
        className="field"
        aria-label="Suggested code"
        spellCheck={false}
        value={suggestion}
        limitBytes={LIMITS.answerBytes}
        onOverflow={({ bytes }) =>
          controller.set({ refusal: `That would make the answer ${describeExcess(bytes, LIMITS.answerBytes)}.` })
        }
        onChange={({ target }) => suggest(target.value)}
        onKeyDown={onKeyDown}
      />
    </div>
  );
}
