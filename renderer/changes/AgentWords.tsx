import { type ReactElement, useMemo } from 'react';
import { markdownHtml } from '../base/markdown-html';
import { Prose } from '../base/Prose';

/** An agent's summary or reply, which is Markdown. */
export function AgentWords({ text, sessionId }: { text: string; sessionId: string }): ReactElement {
  return <Prose html={useMemo(() => markdownHtml(text), [text])} sessionId={sessionId} />;
}
