import instructions from '../../../resources/agents/instructions.md?raw';
import { writeAtomically, writeIfChanged } from '../../system/files/atomic-file';
import type { SessionContext } from '../agent';
import { reportPath } from './report';
import type { ReporterOptions } from './reporter';

export interface ExtensionOptions extends ReporterOptions {
  /** What the model is told of Recto. These agents pass on no instructions of an MCP server's. */
  note: string;
  /** The file that holds the first prompt, until the agent has been given that. */
  prompt?: string;
}

/** Writes our extension for one launch. Its code finds the options in `RECTO_OPTIONS`. */
export async function writeExtension<Own extends object>(
  { exchange }: SessionContext,
  { path, source, prompt }: { path: string; source: string; prompt?: string },
  own: Own,
): Promise<void> {
  const options: ExtensionOptions & Own = {
    home: exchange.home.root,
    sessionId: exchange.sessionId,
    folder: exchange.agentFolder,
    report: reportPath(exchange),
    note: instructions,
    prompt: prompt === undefined ? undefined : exchange.prompt,
    ...own,
  };
  if (prompt !== undefined) await writeAtomically(exchange.prompt, prompt, { durable: false });
  await writeIfChanged(path, `const RECTO_OPTIONS = ${JSON.stringify(options)};\n${source}`);
}
