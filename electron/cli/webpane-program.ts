import { UsageError } from '@shared/errors';
import { LIMITS } from '@shared/limits';
import type { Command } from 'commander';
import skill from '../../resources/agents/skill.md?raw';
import { cutsLongOutput } from '../agents/caller';
import type { CallingProcess } from '../agents/caller-rule';
import { printPages } from './page-listing';
import type { PageSource } from './page-source';
import { interruption, newProgram, parseSeconds, printable, printJson } from './program';
import { withAdvice } from './reply-advice';
import { APP_CLOSED, type Fetched, SessionClient } from './session-client';

/** What differs between a `webpane` in a process of its own and one that the tool server carries out. */
export interface Surroundings {
  caller: CallingProcess;
  output: Pick<Console, 'log' | 'error'>;
  readPage(file: string): Promise<PageSource>;
  serveMcp(): Promise<void>;
}

type Wait = number | true | undefined;

/** Aborts when the time is up, or when we are told to stop, so that the app hears that the wait is over. */
function waitSignal(wait: Wait): AbortSignal | undefined {
  if (wait === undefined) return undefined;
  return wait === true
    ? interruption()
    : AbortSignal.any([interruption(), AbortSignal.timeout(Math.ceil(wait * 1000))]);
}

async function deliver(client: SessionClient, fetched: Fetched, value: unknown): Promise<void> {
  await printJson(value);
  if (cutsLongOutput(client.card) && Buffer.byteLength(JSON.stringify(value)) > LIMITS.answerPartBytes) {
    console.error('webpane: this is long enough to have been cut short. The get_answers tool gives it whole.');
    return;
  }
  await fetched
    .confirm()
    .catch((error: Error) => console.error(`webpane: this will be delivered again. ${error.message}`));
}

async function publish(
  file: string | undefined,
  options: { title?: string; replace?: string; wait?: Wait },
  { caller, output, readPage }: Surroundings,
): Promise<void> {
  if (!file)
    throw new UsageError('Name a file to publish, or "-" for standard input. "webpane --help" lists the commands.');
  const client = await SessionClient.open(undefined, caller);
  const page = { ...(await readPage(file)), title: options.title, replace: options.replace };
  const wait = waitSignal(options.wait);
  const published = await client.publish(page, options.wait ? wait : undefined);
  for (const warning of published?.warnings ?? []) output.error(printable(`webpane: warning: ${warning}`));
  if (!wait) return output.log(published?.name ?? APP_CLOSED);
  if (!published) throw new Error(`No answer yet. ${APP_CLOSED}`);

  console.error(`Published ${published.name}. Waiting for the answer.`);
  const fetched = await client.fetchAnswers({ wait, to: published });
  if (fetched.answers.length === 0)
    throw new Error(`No answer to ${published.name} yet. "webpane answers" fetches it later.`);
  await deliver(client, fetched, fetched.answers.map(withAdvice)[0]);
}

export function webpaneProgram(surroundings: Surroundings): Command {
  const program = newProgram('webpane', 'Publish a page in the Recto pane beside this terminal, and read the answers.')
    .argument('[file]', 'the page: Markdown, HTML, a diff, text, SVG or an image; "-" reads standard input')
    .option('--title <title>', 'the title on its chip')
    .option('--replace <page>', 'publish a new revision of this page')
    .option('--wait [seconds]', 'wait for the answer and print it as JSON', parseSeconds)
    .action((file, options) => publish(file, options, surroundings));

  program
    .command('answers')
    .description('print the new answers as a JSON list')
    .option('--wait [seconds]', 'wait for one', parseSeconds)
    .option('--all', 'include those fetched before')
    .action(async (options: { wait?: Wait; all?: boolean }) => {
      const client = await SessionClient.open();
      const fetched = await client.fetchAnswers({ all: options.all, wait: waitSignal(options.wait) });
      await deliver(client, fetched, fetched.answers.map(withAdvice));
    });

  program
    .command('report')
    .description('reply to comments and sum up the work: reads {title?, summary?, replies?: [{comment, text}]} as JSON')
    .action(async () => {
      const client = await SessionClient.open();
      const { readReport } = await import('./report-source');
      console.log(await client.report(await readReport()));
    });

  program
    .command('list')
    .description('list this conversation’s pages, with their warnings and script errors')
    .option('--json', 'as JSON')
    .action(async ({ json }: { json?: boolean }) => printPages(await (await SessionClient.open()).listPages(), json));

  program
    .command('preview')
    .description('offer the user a live preview of a server on this machine')
    .argument('<url>', 'a loopback address, such as http://localhost:5173')
    .action(async (url: string) => console.log(await (await SessionClient.open()).offerPreview(url)));

  program
    .command('status')
    .description('print this session’s model, context, quota and cost as JSON')
    .option('--json', 'accepted; it is always JSON')
    .action(async () => printJson((await SessionClient.open()).status));

  program
    .command('guide')
    .description('explain when to publish and how to write a good page')
    .action(() => console.log(skill.replace(/^---.*?---\n/s, '').trim()));

  program.command('mcp').description('serve the MCP tools on standard input and output').action(surroundings.serveMcp);
  return program;
}
