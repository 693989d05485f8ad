import { contentOf, type Outgoing } from '@shared/answering';
import type { Answer } from '@shared/page';
import type { SendToAgent } from './checkout-answers';

/** The selection comes with the answer, so nothing that the user saw can have changed. */
export function sendTerminalOutput(outgoing: Outgoing<'terminal'>, toAgent: SendToAgent): Promise<Answer> {
  const [{ title, quote }, content] = [outgoing.target, contentOf(outgoing)];
  const comments = [{ quote, selector: '', text: '' }, ...content.comments];
  return toAgent({ title: `Selected in the terminal "${title}"` }, { ...content, comments });
}
