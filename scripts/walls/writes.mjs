// Refuses a way round the writer: only electron/writer/ may change a user's checkout.
import { readFileSync } from 'node:fs';
import { parseSync, Visitor } from 'vite';

const WRITER = 'electron/writer/';

/** The code that writes files or starts programs of its own. None of it writes in a checkout. Add to it with care. */
const WRITES_ELSEWHERE = [
  // The data folder.
  'electron/core/accounts/',
  'electron/core/answering/',
  'electron/core/checkouts/',
  'electron/core/delivery/',
  'electron/core/history/',
  'electron/core/origins/store.ts',
  'electron/core/pages/',
  'electron/core/previews/',
  'electron/core/pull-requests/',
  'electron/core/results/',
  'electron/core/reviewers/',
  'electron/core/review/released-reviews.ts',
  'electron/core/settings/',
  'electron/core/tasks/repositories.ts',
  'electron/core/tasks/task-records.ts',
  'electron/core/together/',
  'electron/core/workspaces/trust.ts',
  'electron/exchange/',
  'electron/git/snapshot-store.ts',
  'electron/phone/paired-phones.ts',
  // The data folder, and the programs that the user asks for: agents, shells, editors, checks, gh, ssh, Tailscale, and our own processes.
  'electron/agents/',
  'electron/cli/',
  'electron/core/checks/',
  'electron/core/links/editor.ts',
  'electron/core/recall/history-process.ts',
  'electron/core/runs/',
  'electron/core/sessions/',
  'electron/forge/',
  'electron/git/git.ts',
  'electron/phone/tailscale.ts',
  'electron/pty-host/',
  'electron/main/',
  'electron/remote/',
  'electron/system/',
];

const READS_FILES =
  /^(access|constants|createReadStream|exists|l?stat|statfs|readdir|readFile|readlink|realpath|watch)(Sync)?$/;

/** For each module that can write or start a program, whether one of its names does. `*` is the module as a whole. */
const WAYS_TO_WRITE = /** @type {[RegExp, (name: string) => boolean][]} */ ([
  [/^(node:)?(original-)?fs(\/promises)?$/, (name) => !READS_FILES.test(name)],
  [/^((node:)?child_process|node-pty)$|\/(atomic-file|rename)$/, () => true],
  [/\/stored-file$/, (name) => name !== 'describeInvalid'],
  [/\/processes\/(programs|command-line)$/, (name) => /^(\*|run|spawn)/.test(name)],
]);

/** The git commands that change a repository or its files, each with the one form, if any, that only reads. */
const GIT_WRITES = new Map([
  ...'add am apply bisect branch checkout checkout-index cherry-pick clean clone commit fetch gc init lfs maintenance merge merge-file mv notes prune pull push rebase repack replace reset restore revert rm sparse-checkout stash submodule switch tag unpack-objects update-ref'
    .split(' ')
    .map((command) => /** @type {const} */ ([command, undefined])),
  ['worktree', 'list'],
  ['symbolic-ref', '--quiet'],
]);
/** These write git's index, unless they are given one of our own. */
const INDEX_WRITES = ['read-tree', 'update-index', 'write-tree'];
const HAS_OWN_INDEX = ['electron/git/objects.ts', 'electron/git/snapshots.ts'];

/**
 * @param {string} file
 * @param {string} specifier
 * @param {string} name
 * @returns {string | undefined}
 */
function faultOfImport(file, specifier, name) {
  if (/\/writer\/(?!writer$)/.test(specifier)) return 'the writer is used through writer/writer.ts only';
  if (/(^\.|\/git)\/git$/.test(specifier) && file !== 'electron/git/checkout.ts')
    return 'git with the user’s hooks and filters is for the writer; to look, use a Checkout';
  if (WRITES_ELSEWHERE.some((start) => file.startsWith(start))) return undefined;
  const writes = WAYS_TO_WRITE.some(([modules, isWriting]) => modules.test(specifier) && isWriting(name));
  return writes ? `${name} of ${specifier} could change a checkout, which only the writer may do` : undefined;
}

/**
 * @param {string} file a source file under electron/
 * @returns {string[]} each as "line: what is wrong"
 */
export function writesIn(file) {
  if (file.startsWith(WRITER)) return [];
  const text = readFileSync(file, 'utf8');
  const hasCheckouts = file.startsWith('electron/git/') || /from '[./]+\/(git|writer)\//.test(text);
  /** @type {string[]} */
  const faults = [];
  const report = (/** @type {{ start: number }} */ node, /** @type {string | false | undefined} */ fault) =>
    void (fault && faults.push(`${text.slice(0, node.start).split('\n').length}: ${fault}`));
  const wordOf = (/** @type {unknown} */ node) => {
    const { type, value, name } = Object(node);
    return type === 'Literal' ? String(value) : type === 'Identifier' ? name : undefined;
  };
  const literalOf = (/** @type {unknown} */ node) => (Object(node).type === 'Literal' ? wordOf(node) : undefined);
  const checkWhole = (/** @type {{ start: number, source: unknown }} */ node) =>
    report(node, literalOf(node.source) && faultOfImport(file, literalOf(node.source), '*'));
  new Visitor({
    ImportDeclaration(node) {
      for (const each of node.importKind === 'type' ? [] : node.specifiers) {
        if (each.type === 'ImportSpecifier' && each.importKind === 'type') continue;
        report(
          each,
          faultOfImport(file, node.source.value, each.type === 'ImportSpecifier' ? wordOf(each.imported) : '*'),
        );
      }
    },
    ImportExpression: checkWhole,
    ExportAllDeclaration: checkWhole,
    ExportNamedDeclaration: checkWhole,
    CallExpression(node) {
      const [called, [first]] = [text.slice(node.callee.start, node.callee.end), node.arguments];
      if (/^require$|getBuiltinModule$/.test(called)) checkWhole({ start: node.start, source: first });
      else if (/^(spawn|exec|run)/.test(called) && literalOf(first) === 'git')
        report(node, 'only the writer starts git by itself');
    },
    ArrayExpression(node) {
      const [command = '', next] = node.elements.map(literalOf);
      const writes = GIT_WRITES.has(command) && (next === undefined || next !== GIT_WRITES.get(command));
      const writesIndex = INDEX_WRITES.includes(command) && !HAS_OWN_INDEX.includes(file);
      report(
        node,
        hasCheckouts && (writes || writesIndex) && `git ${command} changes a repository, which only the writer may do`,
      );
    },
  }).visit(parseSync(file, text).program);
  return faults;
}
