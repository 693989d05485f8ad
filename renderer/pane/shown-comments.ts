import type { Answering } from '@shared/answering';
import type { ShownComment } from '@shared/frame-messages';
import { type AgentReply, type Followed, PageAnchor, type PageRef } from '@shared/page';
import { request } from '../base/bridge';

interface Written {
  anchor: PageAnchor;
  words: string;
  revision: number;
  draftIndex?: number;
  /** Absent until it is sent. */
  id?: string;
  threadId?: string;
  replies: AgentReply[];
}

/** Where the comments made on other revisions stand in the one on show. */
export type Following = ReadonlyMap<string, Followed | null>;

function keyOf({ anchor, revision }: Written): string {
  return JSON.stringify([revision, anchor.selector, anchor.quote]);
}

/** The comments that were sent, oldest first, and then the draft's. One on an attached image has no place in the page. */
function commentsOn(shown: number, { sent: answers, draft }: Answering): Written[] {
  const sent = answers.flatMap(({ answer: { comments, revision }, replies = [] }) =>
    comments.map((each) => ({
      revision,
      ...each,
      draftIndex: undefined,
      replies: replies.filter(({ comment }) => comment === each.id),
    })),
  );
  const drafted = draft.comments.flatMap((each, draftIndex) =>
    each.on === 'page' ? { ...each, id: undefined, replies: [], draftIndex, revision: each.revision ?? shown } : [],
  );
  return [...sent.filter(({ revision, image }) => revision <= shown && !image), ...drafted].map(
    ({ text, revision, draftIndex, id, threadId, replies, ...rest }) => ({
      anchor: PageAnchor.parse(rest),
      words: text.trim(),
      revision,
      draftIndex,
      id,
      threadId,
      replies,
    }),
  );
}

export async function followComments(page: PageRef, shown: number, answering: Answering): Promise<Following> {
  const others = commentsOn(shown, answering).filter(({ revision }) => revision !== shown);
  if (others.length === 0) return new Map();
  const comments = others.map(({ anchor, revision }) => ({ ...anchor, revision }));
  // Without an answer, the frame looks for their quotes by itself.
  const followed = await request('pages.follow', { page, revision: shown, comments }).catch(() => []);
  return new Map(others.map((comment, at) => [keyOf(comment), followed[at] ?? null]));
}

export function shownComments(
  { revision: shown, hasScripts, following }: { revision: number; hasScripts: boolean; following: Following },
  answering: Answering,
): ShownComment[] {
  const threads = Map.groupBy(commentsOn(shown, answering), ({ threadId, id }, at) => threadId ?? id ?? at);
  return [...threads.values()].flatMap((thread) =>
    thread.map((comment, at) => {
      const { anchor, words, revision, draftIndex, id, replies } = comment;
      const followed = following.get(keyOf(comment));
      return {
        anchor: followed ? (followed.anchor ?? { quote: '', selector: '' }) : anchor,
        quote: anchor.quote,
        // The comment's words are for the agent, and the page's scripts would hear them.
        words: hasScripts && words ? undefined : words,
        draftIndex,
        madeOn: revision === shown ? undefined : revision,
        fate: followed?.fate,
        isFollowUp: at > 0,
        // A reply may repeat the comment's words.
        ...(!hasScripts && {
          id,
          replies: replies.map(({ by, text }) => ({ by, text })),
          offersReply: comment === thread.at(-1) && thread.some((each) => each.replies.length > 0),
        }),
      };
    }),
  );
}
