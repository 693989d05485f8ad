import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { parseSync, Visitor } from 'vite';

/**
 * @typedef {object} Import
 * @property {string} file
 * @property {number} line
 * @property {string} specifier as it is written
 * @property {string | undefined} target the file of ours that it names; none for a package
 */

const ENDINGS = ['.ts', '.tsx', '/index.ts', '/index.tsx'];

/** @returns {string[]} the source files in the current repository, committed or not */
export function listSources() {
  return execFileSync('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], { encoding: 'utf8' })
    .split('\0')
    .filter((path) => /(?<!\.d)\.[cm]?[jt]sx?$/.test(path) && existsSync(path));
}

/**
 * @param {string} file
 * @returns {Import[]} all that it imports, for types alone and at run time too
 */
export function importsOf(file) {
  const text = readFileSync(file, 'utf8');
  /** @type {Import[]} */
  const imports = [];
  /** @param {{ source: import('vite').ESTree.Expression | null }} node */
  const add = ({ source }) => {
    if (source?.type !== 'Literal') return;
    const specifier = String(source.value);
    const line = text.slice(0, source.start).split('\n').length;
    imports.push({ file, line, specifier, target: resolve(file, specifier) });
  };
  new Visitor({
    ImportDeclaration: add,
    ImportExpression: add,
    TSImportType: add,
    ExportAllDeclaration: add,
    ExportNamedDeclaration: add,
  }).visit(parseSync(file, text).program);
  return imports;
}

/**
 * @param {string} file
 * @param {string} specifier
 * @returns {string | undefined}
 */
function resolve(file, specifier) {
  const [path = ''] = specifier.split('?');
  if (!/^(\.|@shared\/)/.test(path)) return undefined;
  const stem = path.startsWith('.') ? posix.join(posix.dirname(file), path) : posix.normalize(path.slice(1));
  return ENDINGS.map((ending) => stem + ending).find(existsSync) ?? stem;
}
