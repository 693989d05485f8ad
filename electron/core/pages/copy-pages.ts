import { mkdir, readFile, rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import type { Draft } from '@shared/answering';
import { LIMITS } from '@shared/limits';
import { endingOf } from '../../formats/formats';
import { writeAtomically, writeJson } from '../../system/files/atomic-file';
import { exists, listFolder, readRegularFile } from '../../system/files/files';
import { logError } from '../../system/files/log';
import { renamePatiently } from '../../system/files/rename';
import { uniqueName } from '../../system/files/unique-name';
import { cameOf, type PageRecord } from './conversation-files';
import type { ConversationPages } from './conversation-pages';
import { isPageFile, pageName } from './page-names';

// All of this can be repeated after a crash or a failed write.

/** Gives a fork its parent's pages and delivered answers. Drafts and pending answers stay with the parent. */
export async function forkPages(parent: ConversationPages, child: ConversationPages): Promise<void> {
  await child.files.images.copyFrom(parent.files.images);
  // A review, for one, is an answer to no page.
  for (const name of new Set(parent.answers.all.map(({ page }) => page)))
    if (!parent.records.all.has(name)) await copyAnswers(parent, child, name, name, true);
  // The pane reads a page's answers when it first shows it, so they must be there before the page is.
  for (const [name, record] of parent.records.present)
    await copyPage(
      parent,
      child,
      name,
      { ...record, asks: false, unread: false, hasUnreadReplies: undefined },
      async (copy) => {
        await copyAnswers(parent, child, name, copy, true);
        const sent = await sentForm(parent, name);
        if (sent) await child.drafts.change(copy, (draft) => ({ ...draft, sent }));
      },
    );
}

/** What a page's form shows of its delivered answers. */
async function sentForm({ answers, drafts, files }: ConversationPages, name: string): Promise<Draft['sent']> {
  const delivered = answers.to(name).filter(({ isDelivered }) => isDelivered);
  const { sent } = drafts.get(name);
  // The draft also knows which boxes were left unticked, but it includes answers that stay with the parent.
  if (sent && delivered.length === answers.to(name).length) return sent;
  const revision = delivered.at(-1)?.revision;
  const last = await files.readAnswers(delivered.filter((mark) => mark.revision === revision).map(({ id }) => id));
  return revision ? { revision, fields: Object.assign({}, ...last.map(({ fields }) => fields)) } : undefined;
}

/**
 * Moves everything, the answers and drafts of pages whose files are gone included. Gives each page's new name.
 * The originals go by way of the folder `spent`.
 */
export async function movePages(
  source: ConversationPages,
  target: ConversationPages,
  spent: string,
  warn: (message: string) => void,
): Promise<Map<string, string>> {
  await writeJson(source.files.own('moving-to'), target.conversation.id);
  await target.files.images.copyFrom(source.files.images);
  const records = [...source.records.all].sort(([, a], [, b]) => a.number - b.number);
  const names = new Map(source.answers.all.map(({ page }) => [page, page]));
  // One with no stamp and no file was never stored, and its request will come again.
  for (const [name, record] of records.filter(([name, { stamp }]) => stamp || source.records.isPresent(name)))
    names.set(name, await copyPage(source, target, name, record));
  for (const [name, copy] of names) {
    await copyAnswers(source, target, name, copy, false);
    await target.drafts.change(copy, () => source.drafts.get(name));
  }

  // In one step, so that a crash leaves all of it or none to be moved again.
  const isAllCopied = await holdsOnlyWhatIsKnown(source);
  const leftOver = join(isAllCopied ? spent : target.files.own('left-over'), uniqueName(8));
  await mkdir(dirname(leftOver), { recursive: true, mode: 0o700 });
  await renamePatiently(source.files.root, leftOver);
  if (isAllCopied) await rm(leftOver, { recursive: true }).catch(logError);
  else warn(`Some files could not be read, and so did not move to their conversation. They are in ${leftOver}.`);
  return names;
}

async function holdsOnlyWhatIsKnown({ files, records, answers }: ConversationPages): Promise<boolean> {
  const known = new Set([basename(files.answers), ...records.present.map(([, { file }]) => file)]);
  return (
    (await listFolder(files.root)).filter(isPageFile).every((file) => known.has(file)) &&
    (await listFolder(files.answers)).every((file) => answers.get(basename(file, '.json')))
  );
}

/** Gives the copy's name. `prepare` gets that name before the copy can be seen. */
async function copyPage(
  source: ConversationPages,
  target: ConversationPages,
  name: string,
  record: PageRecord,
  prepare?: (copy: string) => Promise<void>,
): Promise<string> {
  const path = source.files.page(record.file);
  const bytes = (await exists(path)) ? await readRegularFile(path, LIMITS.pageBytes) : undefined;
  const copy = await target.inQueue(() => adopt(target, name, record, bytes, prepare));
  // Even a first revision can have one: a crash may have cut its replacement short, and left that the only copy.
  for (const file of await source.files.revisionFiles(name)) {
    const revision = await readFile(source.files.own('revisions', file));
    await writeAtomically(target.files.own('revisions', copy + file.slice(name.length)), revision);
  }
  return copy;
}

/** A request that failed in the old place is tried again in the new, and a copy may have been revised since it was made. */
function isSamePage(own: PageRecord, { requestId, publishedAt, title }: PageRecord): boolean {
  return requestId ? cameOf(own, requestId) : !own.requestId && own.publishedAt === publishedAt && own.title === title;
}

async function adopt(
  { records, quota }: ConversationPages,
  wanted: string,
  record: PageRecord,
  bytes: Buffer | undefined,
  prepare?: (copy: string) => Promise<void>,
): Promise<string> {
  const begun = records.findName((own) => isSamePage(own, record));
  const own = records.all.get(begun ?? '');
  if (begun && own?.stamp) {
    await prepare?.(begun);
    return begun;
  }
  const keepsName = !records.all.has(wanted) && records.isNumberFree(record.number);
  const number = own?.number ?? records.claimNumber(keepsName ? record.number : undefined);
  const name = begun ?? (keepsName ? wanted : pageName(number, record.title));
  const copy = { ...record, number, file: name + endingOf(record.format) };
  if (prepare) {
    // The record keeps the name for another try.
    await records.save(name, { ...copy, stamp: '' }, false);
    await prepare(name);
  }
  if (bytes) quota.count(bytes.length);
  await (bytes ? records.store(name, copy, bytes) : records.save(name, copy, false));
  return name;
}

async function copyAnswers(
  source: ConversationPages,
  target: ConversationPages,
  name: string,
  page: string,
  onlyDelivered: boolean,
): Promise<void> {
  for (const { id, isDelivered } of source.answers.to(name)) {
    if (onlyDelivered && !isDelivered) continue;
    const [answer] = await source.files.readStoredAnswers([id]);
    // Passing over one that is there would let the move delete it.
    if (!answer && (await exists(source.files.answer(id))))
      throw new Error(`${source.files.answer(id)} could not be read.`);
    const copy = answer && target.files.withOwnImages({ ...answer, page, id: page + id.slice(name.length) });
    if (copy) await target.answers.add(copy, isDelivered);
  }
}
