import type { PageSummary } from '@shared/page';
import { printJson, printTable, printText } from './program';

function stageOf({ awaitsAnswer, answers, unread }: PageSummary): string {
  if (awaitsAnswer) return 'awaits an answer';
  const latest = answers.at(-1);
  if (latest) return `answer ${latest.stage}`;
  return unread ? 'unread' : 'read';
}

export async function printPages(pages: PageSummary[], asJson: boolean | undefined): Promise<void> {
  if (asJson) return printJson(pages);
  if (pages.length === 0) return console.log('No pages yet.');
  printTable(pages.map((page) => [page.name, `r${page.revision}`, stageOf(page), page.title]));
  for (const { name, warnings, scriptErrors } of pages) {
    for (const warning of warnings) printText(`${name}: warning: ${warning}`);
    for (const error of scriptErrors) printText(`${name}: script error: ${error}`);
  }
}
