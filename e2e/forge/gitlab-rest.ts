// The part of GitLab's REST API that Recto uses.
import { projectIn, SERVER, stateOf } from './gitlab-graphql';
import { Declined, type HostedProject, type Pull, type Thread, type World } from './world';

export interface Answer {
  status: number;
  /** A string goes as plain text, and anything else as JSON. */
  body: unknown;
  headers?: Record<string, string>;
}

export interface Asked {
  method: string;
  url: URL;
  body: Record<string, unknown>;
}

function notFound(what = 'Not found'): Answer {
  return { status: 404, body: { message: `404 ${what}` } };
}

function idOf(world: World, project: HostedProject): number {
  return [...world.projects.values()].indexOf(project) + 1;
}

function settingsOf(world: World, project: HostedProject): object {
  const { mergeMethods: methods, parent } = project;
  return {
    id: idOf(world, project),
    path_with_namespace: project.path,
    default_branch: project.defaultBranch,
    ...(parent && { forked_from_project: { id: idOf(world, parent), path_with_namespace: parent.path } }),
    merge_method: methods.includes('merge') || !methods.includes('rebase') ? 'merge' : 'ff',
    squash_option: methods.includes('squash') ? (methods.length === 1 ? 'always' : 'default_off') : 'never',
  };
}

function summaryOf(project: HostedProject, pull: Pull): object {
  const web_url = `https://${SERVER}/${project.path}/-/merge_requests/${pull.number}`;
  return { iid: pull.number, state: stateOf(pull), sha: pull.commit, web_url };
}

/** As GitLab does, it carries out a line that is a quick action, and leaves that out of the text. */
function afterQuickActions(project: HostedProject, pull: Pull, text: unknown): string {
  const actions = /^\/(close|merge)(?: [^\n]*)?(?:\s*\n|$)/gim;
  return String(text ?? '')
    .replaceAll('\r', '')
    .replace(actions, (_, name: string) => {
      if (name.toLowerCase() === 'merge') project.merge(pull, undefined, 'merge');
      else pull.state = 'closed';
      return '';
    });
}

function create(world: World, source: HostedProject, { body }: Asked): Answer {
  const { source_branch, target_branch, target_project_id, title, description } = body;
  if (!title) return { status: 400, body: { error: 'title is missing' } };
  const target = target_project_id ? [...world.projects.values()][Number(target_project_id) - 1] : source;
  if (!target) return notFound('Project Not Found');
  const head = { path: source.path, branch: String(source_branch) };
  const other = target.pulls.find(
    (each) => each.state === 'open' && each.head.path === head.path && each.head.branch === head.branch,
  );
  if (other) {
    const message = [`Another open merge request already exists for this source branch: !${other.number}`];
    return { status: 409, body: { message } };
  }
  if (!source.tipOf(head.branch)) return { status: 400, body: { message: { source_branch: ['does not exist'] } } };
  if (!target.tipOf(String(target_branch)))
    return { status: 400, body: { message: { target_branch: ['does not exist'] } } };
  const plainTitle = String(title).replace(/^Draft: /, '');
  const pull = target.open({ head, base: String(target_branch), title: plainTitle, isDraft: plainTitle !== title });
  pull.body = afterQuickActions(target, pull, description);
  return { status: 201, body: summaryOf(target, pull) };
}

function merge(project: HostedProject, pull: Pull, { body }: Asked): Answer {
  if (body.auto_merge || body.merge_when_pipeline_succeeds) throw new Error('Recto must never set auto-merge.');
  if (pull.state !== 'open' || pull.isDraft || pull.merge)
    return { status: 405, body: { message: '405 Method Not Allowed' } };
  if (body.sha && body.sha !== pull.commit)
    return { status: 409, body: { message: `SHA does not match HEAD of source branch: ${pull.commit}` } };
  try {
    const unsquashed = project.mergeMethods.includes('merge') ? 'merge' : 'rebase';
    project.merge(pull, undefined, body.squash ? 'squash' : unsquashed);
  } catch (error) {
    if (!(error instanceof Declined)) throw error;
    return { status: 422, body: { message: 'Branch cannot be merged' } };
  }
  return { status: 200, body: summaryOf(project, pull) };
}

function discussionIdOf({ id }: Thread): string {
  return String(id).padStart(40, 'd');
}

function positionOf({ file, line, endLine, side, commit }: Thread): object {
  const lineAt = (number?: number): object => ({ old_line: null, new_line: null, [`${side ?? 'new'}_line`]: number });
  return {
    head_sha: commit,
    old_path: file,
    new_path: file,
    position_type: line ? 'text' : 'file',
    ...lineAt(endLine ?? line),
    line_range: endLine ? { start: lineAt(line), end: lineAt(endLine) } : null,
  };
}

function discussionOf(thread: Thread): object {
  const { file, isResolved, messages } = thread;
  const notes = messages.map(({ id, author, text, at }) => ({
    id,
    type: file ? 'DiffNote' : null,
    body: text,
    author: { username: author },
    created_at: at,
    system: false,
    resolvable: Boolean(file),
    ...(file && { resolved: isResolved, position: positionOf(thread) }),
  }));
  return { id: discussionIdOf(thread), individual_note: !file, notes };
}

function listDiscussions(world: World, pull: Pull, { url }: Asked): Answer {
  const note = { id: 1, body: 'added 1 commit', author: { username: world.user }, created_at: pull.updatedAt };
  const gitlabsOwn = {
    id: '1'.repeat(40),
    individual_note: true,
    notes: [{ ...note, system: true, resolvable: false }],
  };
  const all = [gitlabsOwn, ...pull.threads.map(discussionOf)];
  const size = Math.min(Number(url.searchParams.get('per_page') ?? 20), world.pageSize);
  const page = Number(url.searchParams.get('page') ?? 1);
  const headers = { 'X-Page': String(page), 'X-Next-Page': page * size < all.length ? String(page + 1) : '' };
  return { status: 200, body: all.slice((page - 1) * size, page * size), headers };
}

function answerAboutPull(world: World, project: HostedProject, pull: Pull, path: string[], asked: Asked): Answer {
  const [part, id, ...rest] = path;
  const { method, body } = asked;
  if (method === 'PUT' && part === 'merge') return merge(project, pull, asked);
  if (part !== 'discussions') return notFound();
  if (method === 'GET' && !id) return listDiscussions(world, pull, asked);
  const thread = pull.threads.find((each) => discussionIdOf(each) === id);
  if (!thread) return notFound('Discussion Not Found');
  if (method === 'POST' && rest.join() === 'notes') {
    project.reply(pull, thread, afterQuickActions(project, pull, body.body), world.user);
    return { status: 201, body: { id: thread.messages.at(-1)?.id } };
  }
  if (method !== 'PUT' || rest.length > 0) return notFound();
  if (!thread.file) return { status: 403, body: { message: '403 Forbidden' } };
  thread.isResolved = body.resolved === true;
  return { status: 200, body: discussionOf(thread) };
}

/** With the marks and colours that a runner puts around a script's output. */
function traceOf(world: World, project: HostedProject, id: number): Answer {
  const pulls = [...world.projects.values()].flatMap((each) => each.pulls);
  const commits = pulls.filter(({ head }) => head.path === project.path).map(({ commit }) => commit);
  const job = commits.flatMap((commit) => world.jobs.get(commit) ?? []).find((each) => each.id === id);
  if (!job) return notFound();
  const mark = (end: string): string => `\x1b[0Ksection_${end}:1700000000:step_script\r\x1b[0K`;
  return { status: 200, body: `${mark('start')}${job.log}${mark('end')}` };
}

export function answerRest(world: World, asked: Asked): Answer {
  const { method, url } = asked;
  const [top, path = '', part, id, ...rest] = url.pathname.split('/').slice(3).map(decodeURIComponent);
  if (top === 'user') return { status: 200, body: { id: 1, username: world.user } };
  if (top !== 'projects') return { status: 404, body: { error: '404 Not Found' } };
  const project = projectIn(world, path);
  if (!project) return notFound('Project Not Found');
  if (method === 'GET' && !part) return { status: 200, body: settingsOf(world, project) };
  if (method === 'GET' && part === 'jobs' && rest.join() === 'trace') return traceOf(world, project, Number(id));
  if (method === 'POST' && part === 'merge_requests' && !id) return create(world, project, asked);
  const pull = part === 'merge_requests' ? project.pull(Number(id)) : undefined;
  return pull ? answerAboutPull(world, project, pull, rest, asked) : notFound();
}
