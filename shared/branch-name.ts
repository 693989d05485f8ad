// Names a task's branch after its prompt.

const MOST_WORDS = 4;
const ENOUGH_WORDS = 2;
const MOST_CHARACTERS = 32;

/** Words that say nothing about which task it is. "Not" and "no" stay, since they turn its meaning round. */
const FILLERS = new Set(
  `a about again all also am an and any are as at be been but by can could do does for from go had has have hello help hey hi
  i id if im in into is it its ive just kindly let lets like maybe me might must my need needs now of ok okay on or our
  please pls really shall should so some sure thanks that the their them then there these they this those to try us
  very want wants was we were when where which will with would you your
  bitte das dem den der ein eine einen und   de del el la las le les los por favor un una une   и в на пожалуйста
  请 帮 我 帮我 一下 的 了 把 在 を の に は が で と し て して`.split(/\s+/),
);

/** The rules of `git check-ref-format --branch`. */
const NOT_A_BRANCH = /^$|^(HEAD|@)$|^[-/]|[\0- \x7f~^:?*[\\]|\.\.|\/\/|@\{|(^|\/)\.|\.lock(\/|$)|[./]$/;

export function isBranchName(name: string): boolean {
  return !NOT_A_BRANCH.test(name);
}

/** A prefix that ends in a letter or digit gets a slash, or it would run into the first word. */
export function withPrefix(prefix: string, name: string): string {
  return prefix.trim().replace(/[\p{L}\p{N}]$/u, '$&/') + name;
}

/** The segmenter finds the words of scripts that are written without spaces. */
function wordsIn(clause: string): string[] {
  const segments = new Intl.Segmenter('en', { granularity: 'word' }).segment(clause);
  return [...segments].flatMap(({ segment }) => segment.match(/[\p{L}\p{M}\p{N}]+/gu) ?? []);
}

function clausesOf(prompt: string): string[] {
  return (
    prompt
      .slice(0, 2000)
      .normalize('NFC')
      .toLowerCase()
      .replace(/```.*?(```|$)|\bhttps?:\/\/\S+/gs, ' ')
      // A file stands for its name, without its folders or ending.
      .replace(/(?<=^|\s)@"?(?:[^\s"]*\/)?(\.?[^\s/."]+)(?:\.\w+)*/g, '$1')
      // The segmenter would cut this "please" in two.
      .replaceAll('ください', ' ')
      .replace(/['’](s\b)?/g, '')
      .split(/[.,;:!?](?:\s|$)|[\n。，、；：！？]/)
  );
}

/** The first few telling words, as in "fix-basket-totals". */
export function branchNameFor(prompt: string): string {
  const telling: string[] = [];
  for (const clause of clausesOf(prompt))
    if (telling.length < ENOUGH_WORDS) telling.push(...wordsIn(clause).filter((word) => !FILLERS.has(word)));
  const words = telling.slice(0, MOST_WORDS);
  while (words.length > ENOUGH_WORDS && words.join('-').length > MOST_CHARACTERS) words.pop();
  return [...words.join('-')].slice(0, MOST_CHARACTERS).join('').replace(/-$/, '') || 'task';
}
