/** What `frameScriptFor` says of the page. */
const { lines, ownLook, diagrams, phone } = document.currentScript?.dataset ?? {};

/** How many lines our head puts before the page's first. */
export const headLines = Number(lines ?? 0);
export const hasOwnLook = ownLook !== undefined;
export const hasDiagrams = diagrams !== undefined;
/** There the page has no scripts of its own, the browser may be any, and the pointer may be a finger. */
export const isOnPhone = phone !== undefined;
