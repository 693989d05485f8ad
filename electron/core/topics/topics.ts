import { Refusal, UsageError } from '@shared/errors';
import { LIMITS } from '@shared/limits';
import { parseTopicName, type Topic } from '@shared/topic';
import type { Topic as ForgeTopic } from '../../forge/forge';
import { isSameProject } from '../../forge/projects';
import { type Checkout, commitsNamed } from '../../git/checkout';
import { upstreamOf } from '../../git/upstream';
import { resolveFolder } from '../../system/files/files';
import type { Writer } from '../../writer/writer';
import type { Site } from '../pull-requests/forges';
import type { PullRequests } from '../pull-requests/pull-requests';
import { within } from '../review/briefs';

const FETCH_MS = 120_000;

interface Parts {
  pullRequests: Pick<PullRequests, 'siteOf'>;
  writer: Writer;
}

/** It begins with words of our own, so that no title is taken for one of the agent's commands. */
function promptOf({ number, title, url, body, pullRequest }: ForgeTopic): string {
  const heading = `${pullRequest ? 'Pull request' : 'Issue'} #${number}: ${title}`;
  const text = [heading, url, within(LIMITS.promptBytes / 2, body)].filter(Boolean).join('\n\n');
  return withoutUnseen(text);
}

/** Drops what draws nothing, or reorders the text around it, and so could say more to an agent than to the user. Emoji stay whole. */
function withoutUnseen(text: string): string {
  return text.replace(/(\p{RGI_Emoji})|(?![\n\t])[\p{Cc}\p{Cf}\p{Default_Ignorable_Code_Point}]/gv, '$1');
}

/** The project's own address with the fork's path, so that it is reached in the same way. */
function addressOfFork({ settings }: Checkout, remote: string, project: string, fork: string): string | undefined {
  const own = settings.get(`remote.${remote}.url`)?.replace(/^(https?:\/\/)[^/]*@/, '$1') ?? '';
  const at = own.toLowerCase().lastIndexOf(project.toLowerCase());
  return at < 0 ? undefined : own.slice(0, at) + fork + own.slice(at + project.length);
}

/** The issues and pull requests that a task can start from. */
export class Topics {
  constructor(private readonly parts: Parts) {}

  async read(dir: string, name: string): Promise<Topic> {
    const wanted = parseTopicName(name);
    if (!wanted) throw new UsageError('Give the number or the address of an issue or a pull request.');
    const checkout = await this.parts.writer.open(await resolveFolder(dir));
    const site = await this.parts.pullRequests.siteOf(checkout.root);
    const { project } = site.forge;
    if (wanted.project && !isSameProject(wanted.project, project))
      throw new Refusal(
        `That is in ${wanted.project.server}/${wanted.project.path}, and this repository is ${project.server}/${project.path}.`,
      );
    const topic = await site.forge.topic(wanted.number, wanted.kind);
    const { number, isOpen, pullRequest } = topic;
    const found = {
      number,
      isIssue: !pullRequest,
      prompt: promptOf(topic),
      remarks: isOpen ? [] : [`#${number} is no longer open.`],
    };
    if (!pullRequest) return found;
    const start = await this.startOf(checkout, site, number, pullRequest);
    const caution = `#${number} is from a fork, so its task gets no set-up and no ignored files, and no check until you agree.`;
    return { ...found, ...start, remarks: [...found.remarks, ...(start.fork ? [caution] : [])] };
  }

  private async startOf(
    checkout: Checkout,
    { forge: { project }, remotes }: Site,
    number: number,
    { head, base, ref, commit }: NonNullable<ForgeTopic['pullRequest']>,
  ): Promise<Pick<Topic, 'base' | 'branch' | 'fork'>> {
    const remoteOf = (path: string): string | undefined =>
      remotes.find((each) => isSameProject(each.project, { ...project, path }))?.name;
    const remote = remoteOf(project.path);
    if (!remote)
      throw new Refusal(`No remote of this repository is ${project.path}. Add one, so that #${number} can be fetched.`);
    const baseName = upstreamOf(checkout, base)?.remote === remote ? base : `${remote}/${base}`;
    // The project's own branch, or one of the fork that the user pushes to.
    const holder = head && remoteOf(head.path);
    if (head && holder && (holder === remote || holder === 'origin')) {
      await this.fetch(checkout, { remote: holder, branches: [head.branch] });
      return { base: baseName, branch: `${holder}/${head.branch}` };
    }
    await this.fetch(checkout, { remote, branches: [base], refs: [ref] });
    const [isHere] = await commitsNamed(checkout, [commit]);
    if (!isHere) throw new Refusal(`#${number} was being pushed to just now. Try again.`);
    const address = head && addressOfFork(checkout, remote, project.path, head.path);
    const pushesTo = head && address ? { address, branch: head.branch } : undefined;
    return { base: baseName, branch: `pr-${number}`, fork: { commit, pushesTo } };
  }

  private async fetch(checkout: Checkout, order: Parameters<Writer['fetchBranches']>[1]): Promise<void> {
    const fetched = await this.parts.writer.fetchBranches(checkout, order, FETCH_MS);
    if (fetched.outcome !== 'fetched')
      throw new Refusal(
        `${order.remote} could not be fetched: ${'cause' in fetched ? fetched.cause : 'it was stopped'}`,
      );
  }
}
