import { randomUUID } from 'node:crypto';
import { realpath, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, resolve } from 'node:path';
import { LIMITS } from '@shared/limits';
import type { PageRef } from '@shared/page';
import type { PageFormat } from '@shared/page-format';
import { cleanTitle } from '@shared/titles';
import type { Agent } from '../../agents/agent';
import { command } from '../../agents/command/command';
import { formatByEnding, isImage } from '../../formats/formats';
import { expandHome, isInside, readRegularFile } from '../../system/files/files';
import type { Environment } from '../../system/processes/environment';
import type { PageStore } from '../pages/page-store';
import type { Session } from '../sessions/session';
import type { SessionDetails } from '../sessions/session-record';
import type { Sessions } from '../sessions/sessions';
import { until } from '../sessions/waiting';
import { type Editors, editorCommand, type FileLocation, startEditor } from './editor';

interface Parts {
  sessions: Sessions;
  pages: PageStore;
  editor(): string;
  loginEnvironment(): Promise<Environment>;
  openSession(agent: Agent, dir: string, args: string[], details: SessionDetails): Promise<Session>;
}

type ClickedLocation = FileLocation & { isBehindLink?: boolean; viewer?: string };

/** The file that a path means, from the first of these folders that has it. `root` is the top of their checkout. */
export async function findFile(written: string, folders: string[], root?: string): Promise<string | undefined> {
  // On Windows, a mere look at such a path would sign in to that machine.
  if (/^[\\/]{2}/.test(written)) return undefined;
  const path = expandHome(written);
  const candidates = [
    ...folders.map((folder) => resolve(folder, path)),
    // As git writes it in a diff.
    ...(root ? [resolve(root, path.replace(/^[ab]\//, ''))] : []),
  ];
  for (const file of new Set(candidates)) if ((await stat(file).catch(() => undefined))?.isFile()) return file;
  return undefined;
}

/** The file that a path means in a session, if there is one. */
export function findInSession({ record, folders }: Session, written: string): Promise<string | undefined> {
  return findFile(written, [folders.working, folders.root ?? record.dir], folders.root);
}

/** Undefined for a file that is neither Markdown nor an image. */
export function paneFormatOf(path: string): PageFormat | undefined {
  const format = formatByEnding(path);
  return format && (format === 'markdown' || isImage(format)) ? format : undefined;
}

/** Opens the files that a terminal, page or diff names. */
export class FileLinks {
  constructor(private readonly parts: Parts) {}

  /** Markdown and images are for the pane, unless a line or the editor is asked for. */
  async resolve(
    session: Session,
    location: ClickedLocation,
    prefersEditor: boolean,
  ): Promise<{ path: string; paneFormat?: PageFormat }> {
    const path = await findInSession(session, location.path);
    if (!path) throw new Error(`There is no file ${location.path} in ${session.folders.working}.`);
    const folder = session.folders.root ?? session.record.dir;
    if (location.isBehindLink && !isInside(await realpath(folder), await realpath(path)))
      throw new Error(`That link leads to ${path}, which is outside ${folder}, so it was not opened.`);
    return { path, paneFormat: location.line || prefersEditor ? undefined : paneFormatOf(path) };
  }

  /** Gives the page, if it opened in the pane. */
  async open(
    session: Session,
    location: ClickedLocation,
    prefersEditor: boolean,
    editors: Editors = 'any',
  ): Promise<PageRef | undefined> {
    const { path, paneFormat } = await this.resolve(session, location, prefersEditor);
    if (paneFormat) return this.show(session, path, paneFormat);
    await this.edit(session, { ...location, path }, editors);
    return undefined;
  }

  private async show({ conversation }: Session, path: string, format: PageFormat): Promise<PageRef> {
    const read = await readRegularFile(await realpath(path), LIMITS.pageBytes);
    const bytes =
      format === 'markdown' ? await (await import('../../formats/embed')).embedFiles(read, format, path) : read;
    const pages = await this.parts.pages.open(conversation);
    const [name, record] =
      pages.records.present.findLast(([, { requestId }]) => requestId?.startsWith(`file ${path}\n`)) ?? [];
    if (name && record && bytes.equals((await pages.read(name, record.revision)).bytes)) return { conversation, name };
    const page = {
      bytes,
      format,
      title: basename(path),
      replace: name,
      warnings: [],
      requestId: `file ${path}\n${randomUUID()}`,
    };
    return { conversation, name: await pages.publish({ ...page, origin: 'file' }) };
  }

  private async edit(session: Session, location: ClickedLocation, editors: Editors): Promise<void> {
    const { sessions, editor, loginEnvironment, openSession } = this.parts;
    const [env, dir] = [await loginEnvironment(), session.folders.working];
    // Not from the session's folder, where a relative name would find a program of the repository's.
    const { words, needsTerminal } = await editorCommand(editor(), location, env, homedir(), editors);
    if (!needsTerminal) return startEditor(words, env, dir);
    const tab = await openSession(command, dir, words, {
      workspace: session.record.workspace,
      title: cleanTitle(basename(location.path)),
      shownTo: { viewer: location.viewer },
    });
    const leave = async (): Promise<void> => {
      await until(sessions, () => tab.exit !== undefined || !sessions.all.includes(tab));
      if (tab.exit?.code !== 0) return;
      if (sessions.all.includes(session)) sessions.show(session, { inPlaceOf: tab.id });
      await sessions.close(tab, { canReopen: false });
    };
    // A tab that cannot be closed stays, and shows why.
    leave().catch(() => {});
  }
}
