import { spawnSync } from 'node:child_process';
import { copyFileSync, mkdirSync, mkdtempSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, posix, resolve } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';

const repository = resolve(__dirname, '../..');
const CONFIGURATION = ['.gitignore', '.oxlintrc.json', 'knip.jsonc', 'tsconfig.base.json', 'electron/tsconfig.json'];
/** The Node that `npm run lint` uses, and not Electron's, which runs this test. */
const NODE = process.env.npm_node_execpath ?? 'node';
const WALLS = 'scripts/walls/check.mjs';
const OXLINT = 'node_modules/oxlint/bin/oxlint';
const KNIP = 'node_modules/knip/bin/knip.js';

/** Runs one of the linters, as it is configured here, on a throw-away repository with these files. */
function lint(linter: string, files: Record<string, string>, ...args: string[]) {
  const tree = mkdtempSync(join(tmpdir(), 'tree'));
  mkdirSync(join(tree, 'electron'));
  for (const path of CONFIGURATION) copyFileSync(join(repository, path), join(tree, path));
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(tree, path)), { recursive: true });
    writeFileSync(join(tree, path), text);
  }
  symlinkSync(join(repository, 'node_modules'), join(tree, 'node_modules'), 'junction');
  spawnSync('git', ['init', '-q'], { cwd: tree });
  const { status, stdout, stderr } = spawnSync(NODE, [join(repository, linter), ...args], {
    cwd: tree,
    encoding: 'utf8',
  });
  return { status, output: stdout + stderr };
}

/** Each row: a file, an import that it may not have, and one that it may. `$` is a file of that folder. */
const BORDERS = [
  ['electron/main/$', 'electron/cli/$', 'electron/remote/$'],
  ['electron/cli/$', 'electron/main/$', 'electron/core/$'],
  ['electron/preload/$', 'electron/main/$', 'shared/$'],
  ['electron/cli/$', 'electron', 'node:fs'],
  ['electron/core/$', 'electron/main', 'zod'],
  ['electron/main/$', 'renderer/frame/frame.ts', 'electron'],
  ['electron/serving/$', 'renderer/frame/dom.ts?bundle=iife', 'renderer/frame/frame.ts?bundle=iife'],
  ['electron/serving/$', 'electron', 'electron/formats/$'],
  ['electron/cli/$', 'renderer/frame/frame.ts?bundle=iife', 'resources/page.css?raw'],
  ['electron/remote/$', 'electron/cli/$', 'electron/core/$'],
  ['electron/core/core.ts', 'electron/remote/$', 'electron/core/requests/$'],
  ['electron/core/requests/$', 'electron/remote/$', 'electron/core/$'],
  ['electron/core/$', 'electron/core/requests/$', 'electron/core/delivery/$'],
  ['electron/core/delivery/$', 'electron/core/requests/$', 'electron/core/sessions/$'],
  ['electron/core/asks/$', 'electron/core/delivery/$', 'electron/core/pages/$'],
  ['electron/core/pages/$', 'electron/core/delivery/$', 'electron/formats/$'],
  ['electron/core/sessions/$', 'electron/core/pages/$', 'electron/agents/claude/$'],
  ['electron/core/history/export/$', 'electron/core/settings/$', 'electron/core/history/$'],
  ['electron/agents/$', 'electron/core/runs/$', 'electron/pty-host/$'],
  ['electron/exchange/$', 'electron/agents/$', 'electron/system/home/$'],
  ['electron/git/$', 'electron/formats/$', 'electron/system/$'],
  ['electron/system/home/$', 'electron/pty-host/$', 'electron/system/link/$'],
  ['electron/system/link/$', 'electron/system/home/$', 'electron/system/processes/$'],
  ['electron/system/processes/$', 'electron/system/link/$', 'electron/system/files/$'],
  ['electron/system/files/$', 'electron/system/processes/$', 'electron/system/$'],
  ['electron/system/$', 'electron/system/files/$', '@shared/limits'],
  ['electron/pty-host/$', 'e2e/support/$', 'electron/pty-host/$'],
  ['shared/$', 'electron/system/$', 'shared/$'],
  ['shared/$', 'node:path', 'zod'],
  ['shared/$', 'fs/promises', '@shared/limits'],
  ['renderer/main.tsx', 'electron/preload/$', 'renderer/app/$'],
  ['renderer/app/$', 'electron/system/$', 'renderer/pane/$'],
  ['renderer/pane/$', 'renderer/app/$', 'renderer/base/$'],
  ['renderer/pane/$', 'renderer/tabs/$', 'renderer/ui/$'],
  ['renderer/pane/$', 'renderer/frame/$', '@shared/limits'],
  ['renderer/base/$', 'renderer/pane/$', 'renderer/ui/$'],
  ['renderer/ui/$', 'renderer/base/$', 'react'],
  ['renderer/frame/$', 'renderer/ui/$', '@shared/limits'],
].map(([file = '', wrong = '', right = ''], row) => ({ file: file.replace('$', `row${row}.ts`), wrong, right }));

function importLine(file: string, target: string): string {
  const isOurs = /^(renderer|shared|resources|e2e)\/|^electron\/.*\$$/.test(target);
  return `import '${isOurs ? `./${posix.relative(posix.dirname(file), target.replace('$', 'target.ts'))}` : target}';`;
}

describe('imports', () => {
  const SPELLINGS = {
    'type.ts': "import type { A } from '../main/a';",
    'inline-type.ts': "export type A = import('../main/a').A;",
    'dynamic.tsx': "export const a = <b onClick={() => import('../main/a')} />;",
    'all.ts': "export * from '../main/a';",
    'named.ts': "export { a } from '../main/a';",
  };
  const UNLAYERED = ['lib/a.ts', 'electron/utils/a.ts', 'electron/system/misc/a.ts', 'electron/a.ts', 'renderer/a.ts'];
  const ALMOST_CIRCLES = {
    'electron/git/a.ts': "import './b';",
    'electron/git/b.ts': "import type { C } from './c';",
    'electron/git/c.ts': '',
    'electron/agents/claude/a.ts': "import '../codex/a'; import '../agent';",
    'electron/agents/codex/a.ts': '',
    'electron/agents/agent.ts': '',
    'electron/agents/registry.ts': "import './claude/a';",
  };
  let wrong: ReturnType<typeof lint>;

  beforeAll(() => {
    wrong = lint(WALLS, {
      ...Object.fromEntries(BORDERS.map(({ file, wrong }) => [file, `\n${importLine(file, wrong)}`])),
      ...Object.fromEntries(Object.entries(SPELLINGS).map(([name, line]) => [`electron/pty-host/${name}`, line])),
      ...Object.fromEntries(UNLAYERED.map((file) => [file, ''])),
    });
  });

  test('pass when they point down, and from a test they may point anywhere', () => {
    const right = lint(WALLS, {
      ...Object.fromEntries(BORDERS.map(({ file, right }) => [file, importLine(file, right)])),
      ...ALMOST_CIRCLES,
      'shared/a.test.ts': "import 'node:fs'; import '../electron/main/a'; import '../e2e/support/a';",
      'e2e/support/a.ts': "import 'electron'; import '../../electron/main/a'; import '../../renderer/app/a';",
    });
    expect(right).toEqual({ status: 0, output: '' });
  });

  test.for(BORDERS)('$file may not import $wrong', ({ file }) => {
    expect(wrong).toEqual({ status: 1, output: expect.stringContaining(`${file}:2: `) });
  });

  test.for(Object.entries(SPELLINGS))('count however they are written: %s', ([name]) => {
    expect(wrong.output).toContain(`electron/pty-host/${name}:1: electron/pty-host may not import electron/main\n`);
  });

  test.for(UNLAYERED)('%s is in no layer', (file) => {
    expect(wrong.output.split('\n')).toContain(`${file}: is in no layer`);
  });

  test('form no circle of files or of folders', () => {
    const { status, output } = lint(WALLS, {
      ...ALMOST_CIRCLES,
      'electron/git/c.ts': "await import('./a');",
      'electron/agents/codex/b.ts': "import '../claude/a';",
    });
    expect(status).toBe(1);
    expect(output.match(/.* in a circle.*/g)).toEqual([
      'files in a circle: electron/git/a.ts -> electron/git/b.ts -> electron/git/c.ts -> electron/git/a.ts',
      'folders in a circle: electron/agents/claude/ -> electron/agents/codex/ -> electron/agents/claude/',
    ]);
  });
});

test('only the writer can change a checkout', () => {
  const WAYS_ROUND = [
    "import { writeFile } from 'node:fs/promises';",
    "import { readFileSync, rmSync as tidy } from 'fs';",
    "import * as disk from 'node:fs';",
    "await import('node:fs/promises');",
    "process.getBuiltinModule('node:fs');",
    "export { spawn } from 'node:child_process';",
    "import { writeAtomically } from '../../system/files/atomic-file';",
    "import { runToEnd } from '../../system/processes/programs';",
    "import { Git } from '../../git/git';",
    "import { swapFiles } from '../../writer/swap';",
    "import type { A } from '../../git/checkout'; await look.run(['reset', '--hard']);",
    "import type { A } from '../../git/checkout'; const args = ['worktree', 'remove', dir];",
    "import type { A } from '../../git/checkout'; await look.run(['read-tree', 'HEAD']);",
  ];
  const inFolder = (folder: string, lines: string[]) =>
    Object.fromEntries(lines.map((line, at) => [`electron/${folder}/way${at}.ts`, line]));
  const { status, output } = lint(WALLS, {
    ...inFolder('core/tasks', WAYS_ROUND),
    'electron/cli/a.ts': "runProgram('git', ['stash']);",
  });
  expect([status, output.match(/^\S+(?=:1: )/gm)?.sort()]).toEqual([
    1,
    ['electron/cli/a.ts', ...Object.keys(inFolder('core/tasks', WAYS_ROUND))].sort(),
  ]);
  const allowed = lint(WALLS, {
    ...inFolder('core/tasks', [
      "import { readFile, type FileHandle } from 'node:fs/promises';",
      "import { Writer } from '../../writer/writer'; await look.run(['worktree', 'list']);",
    ]),
    ...inFolder('writer', [
      "import { rm } from 'node:fs/promises'; import { Git } from '../git/git'; run(['commit']);",
    ]),
  });
  expect(allowed).toEqual({ status: 0, output: '' });
});

test('a promise may not float, stand for a condition, or go to a caller that drops it', () => {
  const check = (...lines: string[]) =>
    lint(
      OXLINT,
      {
        'electron/git/a.ts': ["import { save } from './b';", ...lines].join('\n'),
        'electron/git/b.ts': 'export const save = async () => true;',
      },
      '--format=unix',
    );

  const { status, output } = check('save();', 'if (save()) process.exit();', 'setTimeout(save);');
  expect(status).toBe(1);
  expect(output).toMatch(/a\.ts:2:.*no-floating-promises/);
  expect(output).toMatch(/a\.ts:3:.*no-misused-promises/);
  expect(output).toMatch(/a\.ts:4:.*no-misused-promises/);
  expect(
    check('await save();', 'if (await save()) process.exit();', 'setTimeout(() => void save().catch(console.error));'),
  ).toMatchObject({ status: 0 });
});

test('no file, export or dependency may be unused', () => {
  const check = (entry: string) =>
    lint(
      KNIP,
      {
        'package.json': JSON.stringify({ main: 'electron/main/boot.ts', devDependencies: { zod: '*' } }),
        'electron/main/boot.ts': entry,
        'electron/git/a.ts': 'export const used = 1; export const spare = 2; export type Spare = 3;',
        'electron/git/b.ts': 'console.log();',
      },
      '--no-config-hints',
    );

  const { status, output } = check("import { used } from '../git/a'; console.log(used);");
  expect(status).toBe(1);
  expect(output).toMatch(/Unused files.*\n.*git\/b\.ts/);
  expect(output).toMatch(/Unused devDependencies.*\n.*zod/);
  expect(output).toMatch(/Unused exports.*\n.*spare/);
  expect(output).toMatch(/Unused exported types.*\n.*Spare/);
  expect(
    check(
      "import 'zod'; import '../git/b'; import { used, spare, type Spare } from '../git/a'; console.log(used, spare as Spare);",
    ),
  ).toEqual({ status: 0, output: '' });
});
