// What a new pull request's title and body begin as.
import type { Project } from '../../forge/forge';
import { type Checkout, commitsNamed } from '../../git/checkout';
import { remotesOf } from '../../git/upstream';
import type { CheckoutState } from '../checkouts/checkout-state';
import { draftMessage, draftSquashMessage } from '../tasks/commit-message';
import { ownCommits } from '../tasks/read-landing';
import { reportedIn } from '../tasks/reported-message';
import type { TaskRecord } from '../tasks/task-records';

/** GitHub takes no longer body. */
const TEMPLATE_BYTES = 65_536;

/** The folders that may hold a template, and its name in them, the preferred first. */
const TEMPLATES: Record<Project['kind'], { folders: string[]; names: RegExp[] }> = {
  github: {
    folders: ['.github/', '.', 'docs/'].flatMap((folder) => {
      const parent = folder === '.' ? '' : folder;
      return [folder, `${parent}PULL_REQUEST_TEMPLATE/`, `${parent}pull_request_template/`];
    }),
    names: [
      /^\.github\/pull_request_template(\.md|\.txt)?$/i,
      /^pull_request_template(\.md|\.txt)?$/i,
      /^docs\/pull_request_template(\.md|\.txt)?$/i,
      /pull_request_template\/(default|pull_request_template)\.md$/i,
      /pull_request_template\/.+\.md$/i,
    ],
  },
  gitlab: { folders: ['.gitlab/merge_request_templates/'], names: [/\/default\.md$/i, /\.md$/i] },
};

/** From the last commit, so that no link leads out of the repository. Of several with no default, none is chosen. */
async function templateIn({ look }: Checkout, kind: Project['kind']): Promise<string | undefined> {
  const { folders, names } = TEMPLATES[kind];
  const entries = await look.fields(['ls-tree', '-z', '--long', 'HEAD', '--', ...folders]);
  const files = entries.flatMap((entry) => {
    const [, id, size, path] = /^100\d+ blob (\w+) +(\d+)\t(.+)$/s.exec(entry) ?? [];
    return id && path && Number(size) <= TEMPLATE_BYTES ? { id, path } : [];
  });
  const [file] =
    names.map((name) => files.filter(({ path }) => name.test(path))).find(({ length }) => length === 1) ?? [];
  return file && (await look.ask(['cat-file', 'blob', file.id]))?.replaceAll('\r\n', '\n').trim();
}

interface About {
  kind: Project['kind'];
  branch: string;
  base: string;
  task?: TaskRecord;
  report?: CheckoutState['report'];
}

export async function draftPullRequest(
  checkout: Checkout,
  { kind, branch, base, task, report }: About,
): Promise<{ title: string; body: string; base: string }> {
  const names = [`refs/heads/${base}`, ...remotesOf(checkout).map((remote) => `refs/remotes/${remote}/${base}`)];
  const tips = (await commitsNamed(checkout, names)).flatMap((commit) => (commit ? { commit } : []));
  const [{ messages }, { ofBranch }, template] = await Promise.all([
    tips.length > 0 ? ownCommits(checkout, tips, 'HEAD') : { messages: [] },
    reportedIn(checkout, { report, task, head: 'HEAD', tips }),
    // A partial clone may lack the file.
    templateIn(checkout, kind).catch(() => undefined),
  ]);
  // The rest of the prompt was written for the agent, and not for all who can read the forge.
  const [opening = ''] = draftMessage(task?.prompt ?? '', branch).split('\n');
  const [subject = '', ...rest] = draftSquashMessage(messages, opening, ofBranch).split('\n');
  const closes = task?.issue && `Closes #${task.issue}`;
  return {
    title: subject || branch,
    body: [rest.join('\n').trim(), closes, template].filter(Boolean).join('\n\n'),
    base,
  };
}
