import { type ReactElement, useRef } from 'react';
import { useStore } from 'zustand';
import { formatReplyCount } from '../answering/AnswerContents';
import { Button } from '../ui/Button';
import type { PageController } from './page-controller';
import { shownComments } from './shown-comments';

/** Counts the agent's replies in the page, and goes from one to the next. */
export function RepliesButton({ controller }: { controller: PageController }): ReactElement | null {
  const { opened, sent, draft } = useStore(controller.store);
  const presses = useRef(0);
  if (!opened || !sent.some(({ replies }) => replies)) return null;
  const replied = shownComments(opened, { sent, draft }).filter(({ replies }) => replies?.length);
  const count = replied.flatMap(({ replies = [] }) => replies).length;
  if (count === 0) return null;
  const goToNext = (): void => {
    const id = replied[presses.current++ % replied.length]?.id;
    if (!id) return;
    controller.link.frame?.focus();
    controller.link.tell({ type: 'go-to-comment', id });
  };
  return <Button kind="link" label={formatReplyCount(count)} title="Go to the next reply" onClick={goToNext} />;
}
