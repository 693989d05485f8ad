import { UsageError } from '@shared/errors';
import { checkReportSize, REPORT_LIMITS, WorkReport } from '../exchange/work-report';
import { describeInvalid } from '../system/files/stored-file';
import { decodeText } from '../system/files/text-encoding';
import { readInput } from './page-source';

const SHAPE = '{"title": …, "summary": …, "replies": [{"comment": ID, "text": …}]}';

/** Reads what `webpane report` was given. */
export async function readReport(): Promise<WorkReport> {
  if (process.stdin.isTTY) throw new UsageError(`"report" reads JSON from a pipe: ${SHAPE}`);
  const bytes = await readInput(REPORT_LIMITS.bytes);
  checkReportSize(bytes.length);
  try {
    return WorkReport.parse(JSON.parse(decodeText(bytes)));
  } catch (error) {
    throw new Error(`The report is not valid (${describeInvalid(error)}). Each key is optional: ${SHAPE}`);
  }
}
