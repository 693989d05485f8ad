// What reviewers have written. GitHub keeps three lists: threads on the diff, reviews' summaries, and plain comments.
import type { ReviewerMessage, ReviewerThread } from '@shared/reviewers';
import { z } from 'zod';
import { type Api, allOf, namesOf, PAGE_INFO, type Page, pageOf } from './api';

const MESSAGE = 'id author { login } body createdAt url isMinimized';
const THREAD_MESSAGES = `nodes { ${MESSAGE} state originalCommit { oid } } ${PAGE_INFO}`;

const LISTS = {
  reviewThreads: `nodes {
    id path diffSide startDiffSide line startLine originalLine originalStartLine subjectType
    isResolved viewerCanResolve viewerCanUnresolve comments(first: 100) { ${THREAD_MESSAGES} }
  }`,
  reviews: `nodes { ${MESSAGE} state }`,
  comments: `nodes { ${MESSAGE} }`,
};
type List = keyof typeof LISTS;

function listsQuery(lists: string[]): string {
  const fields = Object.entries(LISTS)
    .filter(([list]) => lists.includes(list))
    .map(([list, nodes]) => `${list}(first: 100, after: $after) { ${nodes} ${PAGE_INFO} }`);
  return `query Threads($owner: String!, $name: String!, $number: Int!, $after: String) {
    repository(owner: $owner, name: $name) { pullRequest(number: $number) { headRefOid ${fields.join('\n')} } }
  }`;
}

const MORE_MESSAGES = `query MoreMessages($id: ID!, $after: String) {
  node(id: $id) { ... on PullRequestReviewThread { comments(first: 100, after: $after) { ${THREAD_MESSAGES} } } }
}`;

const Message = z.object({
  id: z.string(),
  author: z.object({ login: z.string() }).nullable(),
  body: z.string(),
  createdAt: z.string(),
  url: z.string(),
  isMinimized: z.boolean(),
  state: z.string().optional(),
  originalCommit: z.object({ oid: z.string() }).nullish(),
});
type Message = z.infer<typeof Message>;

const Line = z.int().nullable();
const Thread = z.object({
  id: z.string(),
  path: z.string(),
  diffSide: z.string(),
  startDiffSide: z.string().nullable(),
  line: Line,
  startLine: Line,
  originalLine: Line,
  originalStartLine: Line,
  subjectType: z.string(),
  isResolved: z.boolean(),
  viewerCanResolve: z.boolean(),
  viewerCanUnresolve: z.boolean(),
  comments: pageOf(Message),
});
type Thread = z.infer<typeof Thread>;

export function inPullRequest<Data>(shape: z.ZodType<Data>): z.ZodType<Data> {
  return z
    .object({ repository: z.object({ pullRequest: shape }) })
    .transform(({ repository }) => repository.pullRequest);
}

/** Starts the id of a summary or a plain comment, which GitHub gives no replies of its own. */
const ON_THE_WHOLE = 'whole:';

export function isOnTheWhole(threadId: string): boolean {
  return threadId.startsWith(ON_THE_WHOLE);
}

function messageOf({ id, author, body, createdAt, url, state }: Message): ReviewerMessage {
  // "ghost" is GitHub's own name for a deleted account.
  const message = { id, author: author?.login ?? 'ghost', text: body, at: createdAt, url };
  return state === 'PENDING' ? { ...message, isPending: true } : message;
}

/** A range that starts on the diff's other side is taken as its last line alone. */
function linesOf(thread: Thread, start: number | null, end: number): { line: number; endLine?: number } {
  return start && start < end && thread.startDiffSide === thread.diffSide
    ? { line: start, endLine: end }
    : { line: end };
}

function threadOf(thread: Thread, messages: Message[], latestCommit: string): ReviewerThread {
  const { id, path, line, originalLine, isResolved } = thread;
  const onFile = {
    id,
    file: path,
    commit: messages[0]?.originalCommit?.oid,
    messages: messages.map(messageOf),
    isResolved,
    canResolve: isResolved ? thread.viewerCanUnresolve : thread.viewerCanResolve,
  };
  if (thread.subjectType === 'FILE' || !originalLine) return onFile;
  return {
    ...onFile,
    ...linesOf(thread, thread.originalStartLine, originalLine),
    side: thread.diffSide === 'LEFT' ? 'old' : 'new',
    latest: line ? { commit: latestCommit, ...linesOf(thread, thread.startLine, line) } : undefined,
  };
}

export async function threadsOf(api: Api, path: string, number: number): Promise<ReviewerThread[]> {
  const variables = { ...namesOf(path), number };
  const First = z.object({
    headRefOid: z.string(),
    reviewThreads: pageOf(Thread),
    reviews: pageOf(Message),
    comments: pageOf(Message),
  });
  const first = await api.graphql(listsQuery(Object.keys(LISTS)), variables, inPullRequest(First));
  const whole = <Item>(list: List, page: Page<Item>, item: z.ZodType<Item>): Promise<Item[]> =>
    allOf(page, (after) => {
      const Next = z
        .looseObject({})
        .transform((lists) => lists[list])
        .pipe(pageOf(item));
      return api.graphql(listsQuery([list]), { ...variables, after }, inPullRequest(Next));
    });

  const threads: ReviewerThread[] = [];
  const More = z.object({ node: z.object({ comments: pageOf(Message) }) });
  for (const thread of await whole('reviewThreads', first.reviewThreads, Thread)) {
    const messages = await allOf(
      thread.comments,
      async (after) => (await api.graphql(MORE_MESSAGES, { id: thread.id, after }, More)).node.comments,
    );
    threads.push(threadOf(thread, messages, first.headRefOid));
  }
  const loose = [
    ...(await whole('reviews', first.reviews, Message)),
    ...(await whole('comments', first.comments, Message)),
  ];
  // A review with no summary only holds its threads. A comment that a maintainer has hidden is folded, as a resolved one is.
  for (const message of loose.filter(({ body }) => body.trim()))
    threads.push({
      id: ON_THE_WHOLE + message.id,
      messages: [messageOf(message)],
      isResolved: message.isMinimized,
      canResolve: false,
    });
  const startOf = ({ messages }: ReviewerThread): string => messages[0]?.at ?? '';
  return threads.sort((one, other) => startOf(one).localeCompare(startOf(other)));
}
