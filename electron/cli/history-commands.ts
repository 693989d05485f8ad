import { existsSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { messageOf, UsageError } from '@shared/errors';
import { ExportFormat, type HistoryFilter, type SearchHit } from '@shared/history';
import { isId } from '@shared/ids';
import { type ConversationRef, conversationKey } from '@shared/page';
import { quoteOn } from '@shared/quote';
import { type Command, Option } from 'commander';
import type { OpenTabs } from '../core/history/archives';
import { readSessionRecords } from '../core/sessions/sessions-file';
import { latestFirst } from '../remote/across-hosts';
import { hostsPath } from '../remote/hosts';
import { canonicalPath, Home } from '../system/home/home';
import { callApp, isAppRunning } from './app-client';
import { interruption, localTime, parseCount, printJson, printTable, printText, type Reporting, warn } from './program';
import { searchHere, withHistory, withLedger } from './with-history';

const ENDINGS: [RegExp, ExportFormat][] = [
  [/\.(md|markdown|txt)$/i, 'markdown'],
  [/\.html?$/i, 'html'],
];

const HITS_FROM_A_HOST = 1000;

interface Filters extends Reporting {
  agent?: string;
  dir?: string;
  archived?: boolean;
  all?: boolean;
  limit?: number;
}

function conversationOf(agent: string, id: string): ConversationRef {
  if (!isId(id)) throw new UsageError(`"${id}" is not a conversation id. \`recto history list\` shows them.`);
  return { agent, id };
}

function filterOf({ agent, dir, archived }: Filters): HistoryFilter {
  return { agent, dir: dir === undefined ? undefined : canonicalPath(resolve(dir)), archived };
}

function withFilters(command: Command): Command {
  return command
    .option('--agent <agent>', 'only claude, codex, opencode, pi or copilot')
    .option('--workspace, --dir <dir>', 'only in this folder, those inside it, and its worktrees')
    .option('--archived', 'only archived conversations')
    .option('--limit <count>', 'only the latest so many', parseCount)
    .option('--json', 'as JSON');
}

/** A tab counts even when the app is closed: it resumes when the app opens. */
const openTabs: OpenTabs = async () => {
  if (await isAppRunning()) return (await callApp('sessions.list', undefined)).filter(({ host }) => !host);
  const sessions = await readSessionRecords(new Home());
  return sessions.map(({ id, agent, conversationId = null, title, agentTitle, dir }) => ({
    id,
    agent,
    conversationId,
    title: title || agentTitle || basename(dir),
  }));
};

async function tellApp(conversation: ConversationRef): Promise<void> {
  await callApp('history.changed', conversation).catch(() => {});
}

/** Only a running Recto is connected to the hosts. */
async function searchHosts(text: string, filter: HistoryFilter, limit = HITS_FROM_A_HOST): Promise<SearchHit[]> {
  if (filter.dir || !existsSync(hostsPath(new Home()))) return [];
  const { hits, problems } = await callApp('hosts.search', { text, filter, limit }).catch((error: unknown) => ({
    hits: [],
    problems: [`Your hosts were not searched. ${messageOf(error)}`],
  }));
  for (const problem of problems) warn(problem);
  return hits;
}

function addBrowsing(history: Command): void {
  withFilters(history.command('list'))
    .description('list conversations, the latest first')
    .option('--all', 'archived conversations too')
    .action(async (options: Filters) => {
      const filter = { ...filterOf(options), archived: options.archived ?? (options.all ? undefined : false) };
      const { conversations, problems } = await withHistory((each) => each.list(filter));
      const shown = conversations.slice(0, options.limit);
      for (const problem of problems) warn(problem);
      for (const each of shown) if (each.problems.length) warn(`${conversationKey(each)}: ${each.problems.join(' ')}`);
      if (options.json) return printJson(shown);
      if (shown.length === 0) return console.log('No conversations.');
      const rows = shown.map((each) => [
        each.agent,
        each.id,
        localTime(each.updatedAt),
        each.model ?? '',
        String(each.pages),
        each.dir + (each.dirExists ? '' : ' (gone)'),
        (each.archived ? '(archived) ' : '') + each.title,
      ]);
      printTable([['AGENT', 'ID', 'UPDATED', 'MODEL', 'PAGES', 'FOLDER', 'TITLE'], ...rows]);
    });

  withFilters(history.command('search'))
    .description('search transcripts, pages and answers, archived ones too')
    .argument('<text...>', 'plain text; each word must be there')
    .action(async (words: string[], options: Filters) => {
      if (!words.join('').trim()) throw new UsageError('Give some text to search for.');
      const [text, filter, { limit }] = [words.join(' '), filterOf(options), options];
      const [own, others] = await Promise.all([searchHere(text, filter, limit), searchHosts(text, filter, limit)]);
      const hits = others.length > 0 ? latestFirst([...own, ...others]).slice(0, limit) : own;
      if (options.json) return printJson(hits);
      if (hits.length === 0) console.log('Nothing matches.');
      for (const { agent, id, host, title, updatedAt, snippet } of hits)
        printText(`${agent} ${id}${host ? ` on ${host}` : ''}  ${localTime(updatedAt)}  ${title}\n    ${snippet}`);
    });
}

function addKeeping(history: Command): void {
  const about = (name: string): Command =>
    history.command(name).argument('<agent>').argument('<id>').option('--json', 'as JSON');

  about('export')
    .description('write a conversation with its subagents, pages and answers to a file')
    .requiredOption('--out <file>', '.md or .html to read; otherwise a complete archive, as .tar.gz or .tar')
    .addOption(new Option('--format <format>', 'whatever the ending').choices(ExportFormat.options))
    .action(
      async (
        agent: string,
        id: string,
        { out, format: given, json }: Reporting & { out: string; format?: ExportFormat },
      ) => {
        const format = given ?? ENDINGS.find(([ending]) => ending.test(out))?.[1] ?? 'archive';
        const path = resolve(out);
        if (!given && /\.(zip|pdf|json)$/i.test(out))
          warn(`${basename(path)} is written as a tar.gz archive, whatever its name.`);
        await withHistory((each) => each.export(conversationOf(agent, id), path, format, { signal: interruption() }));
        await (json ? printJson({ path, format }) : printText(path));
      },
    );

  for (const archived of [true, false]) {
    about(archived ? 'archive' : 'unarchive')
      .description(archived ? 'take a conversation out of the list' : 'put it back in the list')
      .action(async (agent: string, id: string, { json }: Reporting) => {
        await withHistory((each) => each.catalogue.setArchived(conversationOf(agent, id), archived));
        if (json) await printJson({ agent, id, archived });
      });
  }

  about('delete')
    .description('write a complete archive of a conversation, check it, and then delete the conversation')
    .option('--yes', 'really delete it')
    .action(async (agent: string, id: string, { yes, json }: Reporting & { yes?: boolean }) => {
      if (!yes) throw new UsageError('This deletes the conversation, its subagents and its pages. Add --yes to go on.');
      const conversation = conversationOf(agent, id);
      const deletion = await withHistory((each) => each.delete(conversation, openTabs, { signal: interruption() }));
      await withLedger(async ({ store }) => store.forgetPrompts(conversation));
      await tellApp(conversation);
      if (json) return printJson({ ...conversation, ...deletion });
      printText(
        `Deleted. To bring it back: recto history restore ${quoteOn(process.platform, deletion.archive)}\n${deletion.keptElsewhere}`,
      );
    });

  history
    .command('restore')
    .description('bring back a conversation from its archive')
    .argument('<file>')
    .option('--json', 'as JSON')
    .action(async (file: string, { json }: Reporting) => {
      const conversation = await withHistory((each) => each.archives.restore(resolve(file)));
      await tellApp(conversation);
      await (json ? printJson(conversation) : console.log(`Restored ${conversation.agent} ${conversation.id}`));
    });
}

export function addHistoryCommands(program: Command): void {
  const history = program
    .command('history')
    .description('find, export and retire the conversations of Claude Code, Codex, OpenCode, Pi and Copilot CLI');
  addBrowsing(history);
  addKeeping(history);
}
