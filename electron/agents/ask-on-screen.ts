// Tells which of several waiting requests a terminal's dialog is about, where the agent does not say.

/** No event tells that a dialog has gone on to the next request, so the screen is read this often while several wait. */
export const QUEUE_LOOK_MS = 300;
/** A dialog cuts a long value short. */
const COMPARED_LETTERS = 200;

/** Without the spaces, quotes and borders that a dialog adds as it lays a text out. */
export function letters(text: string): string {
  return text.replace(/[^\p{L}\p{N}]/gu, '');
}

/**
 * The requests that fit the dialog best: those that account for all that any other has in it, and have the least that is
 * not in it. `wordsOf` gives the texts of a request that a dialog may show.
 */
export function bestFitting<T>(requests: T[], wordsOf: (request: T) => string[], dialog: string): T[] {
  const shown = letters(dialog);
  const fits = requests.map((request) => {
    const words = wordsOf(request).map((text) => letters(text).slice(0, COMPARED_LETTERS));
    const found = words.filter((text) => shown.includes(text));
    return { request, found, missing: words.length - found.length };
  });
  const allFound = fits.flatMap(({ found }) => found);
  const covering = fits.filter(({ found }) => allFound.every((text) => found.some((own) => own.includes(text))));
  const fewest = Math.min(...covering.map(({ missing }) => missing));
  return covering.filter(({ missing }) => missing === fewest).map(({ request }) => request);
}
