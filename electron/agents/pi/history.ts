import { z } from 'zod';
import { FileHistory, type TranscriptFile } from '../file-history';
import type { Description } from '../history-store';
import type { Glance } from '../jsonl-glance';
import { textOfBlocks, titleOfPrompt } from '../tool-text';
import { idOfTranscript, transcriptsIn } from './storage';
import { PiMessage, piLines, shareOf } from './transcript';

const Header = z.object({ type: z.literal('session'), timestamp: z.string(), cwd: z.string() });
const Named = z.object({ type: z.literal('session_info'), name: z.string() });

export class PiHistory extends FileHistory<typeof piLines.initial> {
  readonly keptElsewhere = 'A fork keeps its own copy of the earlier messages.';

  /** Pi leaves no sign that a conversation is open. */
  async obstacle(): Promise<undefined> {}

  protected transcripts(): Promise<TranscriptFile[]> {
    return transcriptsIn(this.root);
  }

  protected linesOf(): typeof piLines {
    return piLines;
  }

  protected belongs(name: string, id: string): boolean {
    return idOfTranscript(name) === id;
  }

  protected async describe(glance: Glance): Promise<Description | undefined> {
    const header = glance.first('"session"', (record) => Header.safeParse(record).data);
    if (!header) return { problems: ['Its first line is not in a format that Recto knows. Updating Recto may help.'] };
    const prompt = glance.first('"user"', (record) => {
      const message = PiMessage.safeParse(record.message).data;
      return message?.role === 'user' ? titleOfPrompt(textOfBlocks(message.content)) : undefined;
    });
    if (prompt === undefined) return undefined;
    const nameIn = (record: unknown): string | undefined => Named.safeParse(record).data?.name;
    return {
      title: glance.last('"session_info"', nameIn, true) ?? glance.first('"session_info"', nameIn, true) ?? prompt,
      dir: header.cwd,
      startedAt: Date.parse(header.timestamp),
      model: glance.last('"assistant"', ({ message }) => shareOf(message)?.model),
    };
  }
}
