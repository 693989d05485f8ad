const KiB = 1024;
const MiB = 1024 * KiB;
const GiB = 1024 * MiB;

/** Past one of these comes a refusal that names it. Nothing is cut or deleted to make room. */
export const LIMITS = {
  /** The default of a setting. */
  liveSessions: 64,
  /** The default of a setting. */
  scrollbackLines: 10_000,
  /** What is typed into a session. A longer one can be attached as a file. */
  messageBytes: MiB,
  openTasks: 200,
  queuedMessages: 20,
  splitTerminals: 4,
  pageBytes: 16 * MiB,
  /** Past these two, the rest is shown as plain text. In Markdown a quotation is one level, and a list two. */
  markdownDepth: 200,
  htmlDepth: 2000,
  /** Past this, the rest of a CSV or TSV file is shown as plain text. */
  tableCells: 50_000,
  conversationBytes: 128 * MiB,
  conversationFiles: 5000,
  answerBytes: 256 * KiB,
  answerFields: 500,
  fieldCharacters: 32_000,
  answerIntervalMs: 1000,
  answersPerRevision: 20,
  /** The agents cut a tool result somewhere between 30 and 60 KB. */
  answerPartBytes: 24_000,
  /** Claude Code moves a longer tool call to the background. */
  waitSeconds: 100,
  imageBytes: 25 * MiB,
  imageKeptDays: 7,
  answerImages: 10,
  /** The most distinct errors that a preview keeps. Further ones are only counted, and a longer one is cut. */
  previewErrors: 30,
  previewErrorCharacters: 600,
  /** What the models take. The bytes are under 5 MB in base 64. */
  modelImagePixels: 2000,
  modelImageBytes: 3_700_000,
  /** In base 64, for one MCP reply. Claude Code disconnects a server that writes a message of over 16 MiB. */
  replyImageBytes: 8 * MiB,
  /** A longer command or edit could not be read in the pane, and is left to the terminal. */
  permissionCharacters: 500_000,
  /** An edit to a larger file is shown as the agent gave it, and not against the file. */
  comparedFileBytes: 2 * 1024 * 1024,
  /** Then the turn goes on, and has no snapshot. */
  snapshotHoldMs: 2000,
  /** A larger file is listed by name and size, and never read. */
  reviewFileBytes: 5 * MiB,
  /** A larger file is not shown in Files. */
  viewerFileBytes: 5 * MiB,
  /** The most files that may differ from git's index. */
  reviewFiles: 20_000,
  /** Snapshots are a cache: past these two the oldest turns' go, but never those of an open round. */
  snapshotTurns: 50,
  snapshotBytes: 2 * GiB,
  /** How much of a checkout's unchanged files that have a filter is copied, so that their later edits can be shown. */
  unfilteredBytes: 64 * MiB,
  /** What the writer keeps of what one act overwrites or removes, and for how long. */
  keptBytes: 2 * GiB,
  keptDays: 30,
  /** The default of a setting. */
  checkMinutes: 20,
  /** Of a longer log, the head and the tail are kept. */
  checkLogBytes: 10 * MiB,
  /** The part of a log that goes to an agent, with the path of the rest. */
  sentLogBytes: 24_000,
  /** How often in a row Recto sends a check's failures by itself. */
  automaticSends: 3,
  /** How often a repository's forge is asked: while something there is pending, and otherwise. */
  pendingLookMs: 60_000,
  restingLookMs: 600_000,
  /** A first prompt or a queued message may be one argument of a command line, which Linux holds to 128 KiB. */
  promptBytes: 100 * KiB,
  exportBytes: 2 * GiB,
  /** What a host may send at once: its state or an event; a page, a diff or a terminal's scrollback. */
  hostEventBytes: 8 * MiB,
  hostReplyBytes: 96 * MiB,
  hostSessions: 1000,
  /** A cache, for each host, of what stays readable while it is unreachable. */
  hostCacheBytes: 256 * MiB,
  /** A pairing code is good for one use. */
  pairingMs: 120_000,
  pairingTries: 5,
  pairedPhones: 20,
  /** What a phone does is refused if it takes longer than this to arrive. */
  phoneLateMs: 5000,
  /** Before a phone has proved that it is paired: the connections at once, and what one may send. */
  strangers: 16,
  strangerBytes: 2 * KiB,
  strangerRequestsPerSecond: 100,
  /** A phone's requests that are under way at once. */
  phoneCalls: 200,
  pickerDepth: 3,
  pickerEntries: 400,
} as const;

export function formatBytes(bytes: number): string {
  const [size, unit] = bytes >= GiB ? [bytes / GiB, 'GiB'] : bytes >= MiB ? [bytes / MiB, 'MiB'] : [bytes / KiB, 'KiB'];
  // Rounded up, so that a size just past a limit never reads as the limit itself.
  return `${Math.ceil(size * 10) / 10} ${unit}`;
}

/** Node and the DOM both have it, and this folder may name neither. */
declare const TextEncoder: new () => { encode(text: string): Uint8Array };

export function bytesOf(text: string): number {
  return new TextEncoder().encode(text).length;
}

export const DAY_MS = 86_400_000;
