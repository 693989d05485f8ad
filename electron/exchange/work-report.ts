// What an agent says of its work, through `report_work` or `webpane report`.
import { Refusal } from '@shared/errors';
import { bytesOf, formatBytes, LIMITS } from '@shared/limits';
import { z } from 'zod';

export const REPORT_LIMITS = {
  bytes: LIMITS.answerBytes,
  titleCharacters: 200,
  summaryCharacters: 20_000,
  replyCharacters: 10_000,
  replies: 500,
  repliesPerComment: 20,
} as const;

const IDS_NAMED = 20;

/** The message is made only when needed, since the first number to be formatted costs every process 10 ms. */
function textOfAtMost(characters: number): z.ZodString {
  return z
    .string()
    .max(characters, { error: () => `it is over the limit of ${characters.toLocaleString('en')} characters` });
}

/** A key that is not known is refused, since the words under a misspelt one would be lost. */
export const WorkReport = z.strictObject({
  title: textOfAtMost(REPORT_LIMITS.titleCharacters).optional().describe('One line, as a commit’s subject'),
  summary: textOfAtMost(REPORT_LIMITS.summaryCharacters)
    .optional()
    .describe('What the work as a whole changes, and why'),
  replies: z
    .array(
      z.strictObject({
        comment: textOfAtMost(255).describe('A comment’s id, or an answer’s id to reply to its text'),
        text: textOfAtMost(REPORT_LIMITS.replyCharacters),
      }),
    )
    .max(REPORT_LIMITS.replies, `there are more than the limit of ${REPORT_LIMITS.replies}`)
    .optional(),
});
export type WorkReport = z.infer<typeof WorkReport>;

/** Without the controls that a commit or a terminal would trip on. */
export function plainText(text = ''): string {
  const lines = text.toWellFormed().replace(/\r\n?/g, '\n');
  return lines.replace(/[^\P{Cc}\n\t]/gu, ' ').trim();
}

export function refuseReport(reason: string): never {
  throw new Refusal(`${reason} Nothing of this report was taken.`);
}

export function checkReportSize(bytes: number): void {
  if (bytes > REPORT_LIMITS.bytes) refuseReport(`The report is over the limit of ${formatBytes(REPORT_LIMITS.bytes)}.`);
}

/** The rules that the schema cannot state. */
export function checkReport(report: WorkReport): void {
  checkReportSize(bytesOf(JSON.stringify(report)));
  if (!plainText(report.title) && !plainText(report.summary) && !report.replies?.length)
    throw new Refusal('The report is empty. Give a title, a summary or replies.');
  const blank = report.replies?.find(({ text }) => !plainText(text));
  if (blank) refuseReport(`The reply to ${JSON.stringify(blank.comment)} is empty.`);
}

export function refuseUnknown(ids: string[]): never {
  const named = [...new Set(ids)].map((id) => JSON.stringify(id));
  const rest = named.length > IDS_NAMED ? ` and ${named.length - IDS_NAMED} more` : '';
  const which = `${named.length > 1 ? 'ids' : 'id'} ${named.slice(0, IDS_NAMED).join(', ')}${rest}`;
  return refuseReport(`Unknown comment ${which}. "webpane answers --all" lists the comments with their ids.`);
}
