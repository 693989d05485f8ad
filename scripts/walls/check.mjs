// Checks that imports point down the layers and form no circle, and that only the writer can change a checkout.
// It is our own because dependency-cruiser reads TSX only through an API that TypeScript 7 no longer has.
import { isBuiltin } from 'node:module';
import { findCircles, folderEdges } from './circles.mjs';
import { importsOf, listSources } from './imports.mjs';
import { mayImport, partOf } from './layers.mjs';
import { writesIn } from './writes.mjs';

/** Tests and tools, which may import from any layer. */
const OUTSIDE_LAYERS = /^(e2e|scripts|bin)\/|^[^/]+\.config\.m?ts$|\.test\.tsx?$/;
const IS_TEST = /\.test\.tsx?$/;
/** The scripts that run inside a page or a preview, each with the part that puts it there as text and never runs it. */
const FRAME_SCRIPTS = new Map([
  ['renderer/frame/frame.ts', 'electron/serving'],
  ['renderer/frame/preview/inspector.ts', 'electron/main'],
  ['renderer/frame/preview/source.ts', 'electron/main'],
]);

/**
 * @param {import('./imports.mjs').Import} anImport
 * @returns {string | undefined} what is wrong with it
 */
function faultOf({ file, specifier, target }) {
  const from = partOf(file);
  if (!from || OUTSIDE_LAYERS.test(file)) return undefined;
  if (!target) {
    const mayUseElectron = from.name === 'electron/main' || from.name === 'electron/preload';
    if (/^electron($|\/)/.test(specifier) && !mayUseElectron)
      return 'only electron/main and electron/preload may import Electron';
    return isBuiltin(specifier) && !file.startsWith('electron/') ? `${from.name} may not import Node` : undefined;
  }
  if (FRAME_SCRIPTS.get(target) === from.name && specifier.endsWith('?bundle=iife')) return undefined;
  const to = OUTSIDE_LAYERS.test(target) ? undefined : partOf(target);
  return to && mayImport(from, to) ? undefined : `${from.name} may not import ${to?.name ?? target}`;
}

const sources = listSources();
const imports = sources.flatMap(importsOf);
/** @type {[from: string, to: string][]} */
const edges = imports.flatMap(({ file, target }) => (target && !IS_TEST.test(file) ? [[file, target]] : []));

const faults = [
  ...sources.filter((file) => !OUTSIDE_LAYERS.test(file) && !partOf(file)).map((file) => `${file}: is in no layer`),
  ...imports.flatMap((each) => {
    const fault = faultOf(each);
    return fault ? [`${each.file}:${each.line}: ${fault}`] : [];
  }),
  ...sources
    .filter((file) => file.startsWith('electron/') && !IS_TEST.test(file))
    .flatMap((file) => writesIn(file).map((fault) => `${file}:${fault}`)),
  ...findCircles(edges).map((circle) => `files in a circle: ${circle.join(' -> ')}`),
  ...findCircles(edges.flatMap((edge) => folderEdges(...edge))).map(
    (circle) => `folders in a circle: ${circle.join(' -> ')}`,
  ),
];
for (const fault of faults) console.log(fault);
if (faults.length > 0) {
  console.error('The layers are listed in scripts/walls/layers.mjs, and what may write files in writes.mjs beside it.');
  process.exitCode = 1;
}
