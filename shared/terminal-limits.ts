const KiB = 1024;
const MiB = 1024 * KiB;

/** Bounds on what a program prints. There is nobody to refuse, so what is past one is left out. */
export const TERMINAL_LIMITS = {
  /** One cell's text, in UTF-16 units. The longest emoji has 15. */
  cellCharacters: 16,
  /** An OSC or DCS string, such as a title. */
  stringCharacters: 16 * KiB,
  /** What OSC 52 may put on the clipboard. */
  copyBytes: MiB,
  /** When several copies come within this time, only the last one counts. */
  copyIntervalMs: 100,
  /** An OSC 8 link's address and id. */
  linkCharacters: 4 * KiB,
  /** Past this many OSC 8 links, the oldest become plain text. */
  links: 2000,
  /** Replies to queries that the program has not read yet. */
  unreadReplyBytes: 64 * KiB,
  /** A snapshot leaves out the oldest rows past the larger of these two. The host keeps them. */
  snapshotCharacters: 8 * MiB,
  snapshotCharactersPerRow: 256,
  /** The link addresses in one snapshot. */
  snapshotLinkCharacters: 2 * MiB,
  /** A title, reason or model name that a program reports. */
  reportedCharacters: 1000,
} as const;
