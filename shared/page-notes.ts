// What the pane's notes under a page share with the code that causes them. The script in each page imports this too.

/** The longest text that a page may copy. */
export const COPIED_CHARACTERS = 1_000_000;

export const NOT_UTF8 =
  'This file is not UTF-8, so some of its characters show as �. It may have been saved as Windows-1252 or the like. Save it as UTF-8.';
