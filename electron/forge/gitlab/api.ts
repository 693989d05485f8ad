// One request to GitLab's API through `glab api`, and what its failures mean.
import { Refusal } from '@shared/errors';
import { z } from 'zod';
import type { Finished } from '../../system/processes/programs';
import { ForgeTrouble } from '../forge';
import { type Reply, readReply } from '../reply';
import { runTool, type Tool } from '../tool';

interface Call {
  method?: 'GET' | 'POST' | 'PUT';
  body?: object;
  /** The statuses of failure that the caller explains itself. */
  expects?: number[];
}

/** What glab says, before it sends anything, when it has no token for a server. */
const NO_TOKEN = /unauthenticated|auth login|invalid_grant/i;
const UNKNOWN_OPTION = /unknown (flag|shorthand|command)/i;
const NO_CONNECTION = /(Get|Post|Put) "http|\bEOF\b|connection reset|timeout|stream error/i;
const UNKNOWN_FIELD = /doesn't (exist on type|accept argument)|has an invalid value/;
const QUOTED_CHARACTERS = 500;

const GraphqlReply = z.object({
  data: z.unknown().optional(),
  errors: z.array(z.object({ message: z.string() })).optional(),
});

/** GitLab's `message` is a sentence, a list of them, or a list for each field. */
function sentencesIn(message: unknown): string[] {
  if (typeof message === 'string') return [message];
  if (Array.isArray(message)) return message.flatMap(sentencesIn);
  return Object.entries(message ?? {}).flatMap(([field, each]) =>
    sentencesIn(each).map((sentence) => (/^(base|message|error.*)$/.test(field) ? sentence : `${field} ${sentence}`)),
  );
}

export function reasonIn(reply: Reply): string {
  const reason = sentencesIn(reply.json).join('; ') || `status ${reply.status}`;
  return reason.slice(0, QUOTED_CHARACTERS).replace(/\.$/, '');
}

function retryTimeIn({ headers }: Reply): number | undefined {
  const [seconds, reset] = [Number(headers.get('retry-after')), Number(headers.get('ratelimit-reset'))];
  // The wait comes first, since it holds however wrong this machine's clock is.
  if (seconds > 0) return Date.now() + seconds * 1000;
  return reset > 0 ? reset * 1000 : undefined;
}

/** Without the banner and the padding that glab puts around an error. */
function lastWordsOf({ stderr, ending }: Finished): string {
  const words = stderr
    .replace(/^\s*ERROR\b/, '')
    .replace(/\s+/g, ' ')
    .trim();
  return (words || `glab ${ending}`).slice(0, QUOTED_CHARACTERS).replace(/\.+$/, '');
}

export class GitlabApi {
  constructor(
    private readonly server: string,
    private readonly tool: Tool,
  ) {}

  /** `path` is under `/api/v4/`, with its variable parts encoded, which also keeps glab from filling in such as ":id". */
  async send(path: string, { method = 'GET', body, expects = [] }: Call = {}): Promise<Reply> {
    // The body goes whole on standard input: in a `--field`, glab would read "@name" as a file to send.
    const sending = body ? ['--header', 'Content-Type: application/json', '--input', '-'] : [];
    const finished = await this.run([path, '--include', '--method', method, ...sending], body && JSON.stringify(body));
    const reply = readReply(finished);
    if (!reply || reply.isCut) throw this.troubleWithoutReply(finished);
    if (expects.includes(reply.status)) return reply;
    if (reply.status >= 300) throw this.failureOf(reply);
    return reply;
  }

  read<T>(shape: z.ZodType<T>, { json }: Reply): T {
    if (json === undefined)
      throw new ForgeTrouble(
        'offline',
        `Something other than GitLab replied for ${this.server}. Check your connection, proxy and VPN.`,
      );
    return this.checked(shape, json);
  }

  async query<T>(shape: z.ZodType<T>, query: string, variables: object): Promise<T> {
    const reply = await this.send('graphql', { method: 'POST', body: { query, variables } });
    const { data, errors = [] } = this.read(GraphqlReply, reply);
    const reason = errors[0]?.message.slice(0, QUOTED_CHARACTERS);
    if (reason === undefined) return this.checked(shape, data);
    if (UNKNOWN_FIELD.test(reason))
      throw new ForgeTrouble(
        'old',
        `The GitLab on ${this.server} is too old for Recto (${reason}). Ask its administrator to upgrade it.`,
      );
    throw new Refusal(`GitLab refused: ${reason}`);
  }

  private checked<T>(shape: z.ZodType<T>, value: unknown): T {
    const { data, error } = shape.safeParse(value);
    if (error) throw new Refusal(`Recto cannot read the reply of ${this.server}: ${z.prettifyError(error)}`);
    return data;
  }

  private async run(args: string[], input?: string): Promise<Finished> {
    const { server, tool } = this;
    const name = server.replace(/:\d+$/, '');
    if (name !== server) {
      // `--hostname` takes no port. glab may know the server with its port, or by its name with the port in `api_host`.
      const env = { ...tool.env, GITLAB_HOST: server };
      const finished = await runTool('glab', ['api', ...args], { ...tool, env }, { input });
      if (finished.stdout.length > 0 || !NO_TOKEN.test(finished.stderr)) return finished;
    }
    return runTool('glab', ['api', '--hostname', name, ...args], tool, { input });
  }

  private signedOut(): ForgeTrouble {
    const { server } = this;
    return new ForgeTrouble(
      'signed-out',
      `glab is not signed in to ${server}. Run "glab auth login --hostname ${server}".`,
    );
  }

  private troubleWithoutReply(finished: Finished): Refusal {
    const words = lastWordsOf(finished);
    if (NO_TOKEN.test(words)) return this.signedOut();
    if (UNKNOWN_OPTION.test(words))
      return new ForgeTrouble(
        'old',
        'Your glab is too old for Recto. Update it from https://gitlab.com/gitlab-org/cli.',
      );
    if (!NO_CONNECTION.test(words)) return new Refusal(`glab failed: ${words}.`);
    return new ForgeTrouble('offline', `glab could not reach ${this.server} (${words}). Check your connection.`);
  }

  private failureOf(reply: Reply): Error {
    const { server } = this;
    const { status } = reply;
    if (status === 401) return this.signedOut();
    if (status === 429)
      return new ForgeTrouble(
        'rate-limited',
        `You have reached the rate limit of ${server}. Wait until it has passed.`,
        retryTimeIn(reply),
      );
    if (status >= 502)
      return new ForgeTrouble('offline', `${server} is not available (status ${status}). Try again later.`);
    const reason = reasonIn(reply);
    if (reason.includes('insufficient_scope'))
      return new Refusal(
        `glab's token lacks the "api" scope. Run "glab auth login --hostname ${server}" with one that has it.`,
      );
    return new Refusal(`GitLab refused: ${reason}.`);
  }
}
