/**
 * The layers, top to bottom. A part may import itself and the parts on later lines, and none on its own line.
 * `a/*.ts` is the files directly in `a`, as one part. `a/*` is every folder of `a` that is not named, each its own part.
 */
const NODE_LAYERS = [
  ['electron/main', 'electron/preload', 'electron/cli'],
  ['electron/remote', 'electron/phone'],
  ['electron/core/core.ts'],
  ['electron/core/requests'],
  ['electron/core/*.ts'],
  ['electron/core/origins', 'electron/core/retries', 'electron/core/browsing'],
  ['electron/core/reviewers', 'electron/core/topics', 'electron/core/timeline', 'electron/core/reports'],
  ['electron/core/together', 'electron/core/pull-requests'],
  ['electron/core/checks'],
  ['electron/core/tasks'],
  ['electron/core/*'],
  [
    'electron/core/sessions',
    'electron/core/pages',
    'electron/core/checkouts',
    'electron/core/history',
    'electron/core/runs',
    'electron/core/workspaces',
    'electron/core/settings',
  ],
  ['electron/core/answering'],
  ['electron/agents', 'electron/writer', 'electron/serving'],
  ['electron/pty-host', 'electron/exchange', 'electron/git', 'electron/forge', 'electron/formats'],
  ['electron/system/home'],
  ['electron/system/link', 'electron/system/shell'],
  ['electron/system/processes'],
  ['electron/system/files'],
  ['electron/system/*.ts'],
  ['resources'],
  ['shared'],
];
const WINDOW_LAYERS = [
  ['renderer/main.tsx'],
  ['renderer/app', 'renderer/phone'],
  ['renderer/*'],
  ['renderer/changes'],
  ['renderer/answering'],
  ['renderer/base'],
  ['renderer/ui'],
  ['shared'],
];
/** This script runs inside each page, so it must bring none of the window's code with it. */
const FRAME_LAYERS = [['renderer/frame'], ['shared']];

const STACKS = [NODE_LAYERS, WINDOW_LAYERS, FRAME_LAYERS];
const NAMES = STACKS.flat(2);

/** @typedef {{ name: string, listedAs: string }} Part */

/**
 * @param {string} path a file, from the repository's root
 * @returns {Part | undefined}
 */
export function partOf(path) {
  const named = NAMES.find((name) => path === name || path.startsWith(`${name}/`));
  if (named) return { name: named, listedAs: named };
  const loose = path.replace(/[^/]+$/, '*.ts');
  if (NAMES.includes(loose)) return { name: loose, listedAs: loose };
  for (const listedAs of NAMES.filter((name) => name.endsWith('/*'))) {
    const [name] = new RegExp(`^${listedAs.slice(0, -1)}[^/]+(?=/)`).exec(path) ?? [];
    if (name) return { name, listedAs };
  }
  return undefined;
}

/**
 * @param {Part} from
 * @param {Part} to
 * @returns {boolean}
 */
export function mayImport(from, to) {
  if (from.name === to.name) return true;
  return STACKS.some((layers) => {
    const own = layers.findIndex((layer) => layer.includes(from.listedAs));
    return own >= 0 && layers.slice(own + 1).some((layer) => layer.includes(to.listedAs));
  });
}
