// GitHub's API through `gh api`, which adds the user's token. Every gh since 2.0 has that command, and in one form.
import { Refusal } from '@shared/errors';
import { z } from 'zod';
import { ForgeTrouble } from '../forge';
import { type Reply, readReply } from '../reply';
import { runTool, type Tool } from '../tool';
import { troubleInReply, troubleWithNoReply } from './trouble';

const GraphqlReply = z.object({
  data: z.record(z.string(), z.unknown()).nullish(),
  errors: z
    .array(
      z.object({
        message: z.string(),
        type: z.string().optional(),
        extensions: z.object({ code: z.string().optional() }).optional(),
      }),
    )
    .default([]),
});

export const PAGE_INFO = 'pageInfo { hasNextPage endCursor }';

export interface Page<Item> {
  nodes: Item[];
  pageInfo: { hasNextPage: boolean; endCursor: string | null };
}

export function pageOf<Item>(item: z.ZodType<Item>): z.ZodType<Page<Item>> {
  const pageInfo = z.object({ hasNextPage: z.boolean(), endCursor: z.string().nullable() });
  return z.object({ nodes: z.array(item), pageInfo });
}

/** The items of a list's first page and of all that follow it. */
export async function allOf<Item>(first: Page<Item>, after: (cursor: string) => Promise<Page<Item>>): Promise<Item[]> {
  const items = [...first.nodes];
  for (let { pageInfo } = first; pageInfo.hasNextPage && pageInfo.endCursor; ) {
    const page = await after(pageInfo.endCursor);
    items.push(...page.nodes);
    pageInfo = page.pageInfo;
  }
  return items;
}

/** A repository's path, as the variables `$owner` and `$name`. */
export function namesOf(path: string): { owner: string; name: string } {
  const [owner = '', name = ''] = path.split('/');
  return { owner, name };
}

export class Api {
  constructor(
    private readonly server: string,
    private readonly tool: Tool,
  ) {}

  /** What GitHub cannot find is null in its reply, and an error only if `shape` has no room for that. */
  async graphql<Data>(query: string, variables: object, shape: z.ZodType<Data>): Promise<Data> {
    // An Enterprise server tells a pull request's merge state only to those who ask for this preview.
    const args = ['graphql', '--header', 'Accept: application/vnd.github.merge-info-preview+json', '--input', '-'];
    const reply = await this.send(args, JSON.stringify({ query, variables }));
    const parsed = GraphqlReply.safeParse(reply.json);
    if (reply.status !== 200 || !parsed.success) throw this.refusalOf(reply);
    const { data, errors } = parsed.data;
    const unknown = errors.find(({ extensions }) => extensions?.code === 'undefinedField');
    if (unknown)
      throw new ForgeTrouble(
        'old',
        `The GitHub at ${this.server} is too old for Recto. Ask its administrator to upgrade it. It said: ${unknown.message}`,
      );
    const result = shape.safeParse(data);
    const error = errors.find(({ type }) => type !== 'NOT_FOUND' || !result.success);
    if (error) throw new Refusal(`GitHub said: ${error.message}`);
    if (!result.success) throw new Refusal(`Recto cannot read GitHub's reply: ${z.prettifyError(result.error)}`);
    return result.data;
  }

  /** A file from the REST API, or undefined if GitHub has none there, or no longer. */
  async download(path: string): Promise<string | undefined> {
    // A newer gh prints no colours unless it is told to, and an older one does not know the flag.
    const reply = await this.send([path, '--allow-escape-sequences']).catch((error: unknown) => {
      if (error instanceof ForgeTrouble && error.kind === 'old') return this.send([path]);
      throw error;
    });
    if (reply.status === 404 || reply.status === 410) return undefined;
    if (reply.status !== 200) throw this.refusalOf(reply);
    return reply.body;
  }

  private async send(args: string[], input?: string): Promise<Reply> {
    // Unlike `--hostname`, the variable takes a port.
    const tool = { ...this.tool, env: { ...this.tool.env, GH_HOST: this.server } };
    const finished = await runTool('gh', ['api', '--include', ...args], tool, { input });
    const reply = readReply(finished);
    if (!reply) throw troubleWithNoReply(this.server, finished);
    const trouble = troubleInReply(this.server, reply);
    if (trouble) throw trouble;
    return reply;
  }

  private refusalOf({ status, message }: Reply): Refusal {
    return new Refusal(
      message ? `GitHub said: ${message}` : `${this.server} did not reply as GitHub does (HTTP ${status}).`,
    );
  }
}
