import type { PageRef } from '@shared/page';
import { describeMetrics, describeOutcome, type RunResult, type RunSummary } from '@shared/run';
import { cleanTitle } from '@shared/titles';
import { markdownBlock, markdownLine } from '../../formats/as-markdown';
import { isInertMarkdown } from '../../formats/message-markdown';
import { writeAtomically } from '../../system/files/atomic-file';
import { listFolder } from '../../system/files/files';
import type { Home } from '../../system/home/home';
import { ConversationFiles } from '../pages/conversation-files';
import { pageName } from '../pages/page-names';

function resultMarkdown({ title, options }: RunSummary, result: RunResult): string {
  const { text, error, resetsAt, denied, metrics, hasWrapUp } = result;
  return [
    `# ${markdownLine(`Run: ${title}`)}`,
    `**${describeOutcome(result)}** · ${markdownLine(`${options.agent} · ${describeMetrics(metrics)}`)}`,
    error && markdownLine(error),
    resetsAt && `The limit resets at ${new Date(resetsAt).toLocaleString()}.`,
    // First, because a reply may leave a fence open.
    denied.length > 0 &&
      `Refused:\n\n${denied.map(({ tool, input }) => `- ${markdownLine(`${tool}: ${cleanTitle(input.split('\n', 1)[0])}`)}`).join('\n')}`,
    text && `${hasWrapUp ? '## Wrap-up' : '---'}\n\n${isInertMarkdown(text) ? text : markdownBlock(text)}`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

/** Puts the result among the conversation's pages as a plain file, which needs no running app. */
export async function publishResult(home: Home, run: RunSummary, result: RunResult): Promise<PageRef> {
  const files = new ConversationFiles(home, { agent: run.options.agent, id: result.conversationId ?? `run-${run.id}` });
  const names = [...(await listFolder(files.root)), ...(await listFolder(files.own('records')))];
  const last = names.reduce((most, name) => Math.max(most, Number(/^\d{1,4}(?=-)/.exec(name)) || 0), 0);
  const name = pageName(last + 1, `run ${run.title}`);
  await writeAtomically(files.page(`${name}.md`), `${resultMarkdown(run, result)}\n`);
  return { conversation: files.conversation, name };
}
