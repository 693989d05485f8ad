import { z } from 'zod';
import { ChangesComment } from './answering';
import { ownedBy, request } from './calls';
import { ObjectId } from './ids';
import { bulk, bytes, session } from './request-parts';

/** A search stops at this many lines, and says that there are more. */
export const MOST_MATCHES = 1000;

export const Search = z.object({
  text: z.string().max(1000),
  matchesCase: z.boolean(),
  isWholeWord: z.boolean(),
  isRegex: z.boolean(),
});
export type Search = z.infer<typeof Search>;

/** A line that a search found. `before` and `after` are its text on each side of where the match begins. */
const Match = z.object({ path: z.string(), line: z.int(), before: z.string(), after: z.string() });
export type Match = z.infer<typeof Match>;

const Found = z.object({ matches: z.array(Match), hasMore: z.boolean() });
export type Found = z.infer<typeof Found>;

const FileContent = z.discriminatedUnion('kind', [
  z.object({ kind: z.enum(['text', 'markdown', 'svg']), text: z.string(), blob: ObjectId }),
  z.object({ kind: z.literal('image'), bytes }),
  z.object({ kind: z.literal('unshown'), why: z.string() }),
]);
export type FileContent = z.infer<typeof FileContent>;

/** `stamp` differs once the file has been written to. `movedLines` has where the lines that were asked about are now. */
const ReadFile = z.object({ stamp: z.string(), content: FileContent, movedLines: z.array(z.int()).optional() });
export type ReadFile = z.infer<typeof ReadFile>;

const CommentSpot = ChangesComment.pick({ id: true, file: true, line: true, endLine: true, snapshot: true });
export type CommentSpot = z.infer<typeof CommentSpot>;

/** `tree` is a snapshot that has the file as it was read. `lines` is by a comment's id, and 0 is the whole file. */
const CommentLines = z.object({ tree: ObjectId, lines: z.record(z.string(), z.int()) });
export type CommentLines = z.infer<typeof CommentLines>;

/** `path` is from the checkout's top. */
const file = session.extend({ path: z.string().max(4096) });

export const browsingRequests = ownedBy(({ id }: { id: string }) => ({ session: id }), {
  /** `paths` has a NUL between two, and is absent if `known` is still the list's key. */
  'browsing.list': request(
    session.extend({ known: z.string().optional() }),
    z.object({ key: z.string(), paths: z.string().optional() }),
    bulk,
  ),
  /** The tracked files are quickest to search. The rest are the untracked ones and those of submodules. */
  'browsing.search': request(session.extend({ search: Search, among: z.enum(['tracked', 'rest']) }), Found, bulk),
  /** Gives nothing if `known` is still the file's stamp. `earlier` has lines of another version, to be followed. */
  'browsing.read': request(
    file.extend({
      known: z.string().optional(),
      earlier: z.object({ blob: ObjectId, lines: z.array(z.int().min(1)).max(10) }).optional(),
    }),
    ReadFile.optional(),
    bulk,
  ),
  /** Where the review's threads and findings, and these `comments`, stand in a version that was read. */
  'browsing.commentLines': request(
    file.extend({ stamp: z.string(), blob: ObjectId.optional(), comments: z.array(CommentSpot) }),
    CommentLines,
  ),
  /** The file that a written path means, if Files has it. */
  'browsing.find': request(file, z.object({ path: z.string(), suitsPane: z.boolean() }).optional()),
});
