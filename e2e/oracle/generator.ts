// Makes up repositories, and what an agent or a user might do in them.
import { spawnSync } from 'node:child_process';
import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  utimesSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { writeFile } from '../support/agent-homes';
import { seededRandom } from '../support/random';
import { hasLfs, lines, Repository } from '../support/repository';
import { filesUnder } from './plain-copy';

export class Dice {
  private readonly random: () => number;

  constructor(seed: number) {
    this.random = seededRandom(Math.imul(seed ^ (seed >>> 7), 0x9e3779b1));
    for (let count = 0; count < 4; count++) this.random();
  }

  below(count: number): number {
    return Math.floor(this.random() * count);
  }

  chance(share: number): boolean {
    return this.random() < share;
  }

  pick<T>(items: readonly T[]): T {
    return items[this.below(items.length)] as T;
  }

  /** Unlike any other word, and of varying length. */
  word(): string {
    return `w${this.below(36 ** 6).toString(36)}${'x'.repeat(this.below(4))}`;
  }
}

const crlf = (text: string): string => text.replaceAll('\n', '\r\n');
const utf16 = (text: string): Buffer => Buffer.from(`\ufeff${text}`, 'utf16le');
const TEXT = lines(24);

interface Feature {
  share: number;
  attributes?: string;
  settings?: Record<string, string>;
  files?: Record<string, string | Uint8Array>;
}

const FEATURES: Record<string, Feature> = {
  'text=auto': { share: 0.3, attributes: '* text=auto' },
  'eol=crlf': { share: 0.2, attributes: '*.bat text eol=crlf', files: { 'make.bat': crlf(TEXT) } },
  'autocrlf=true': { share: 0.2, settings: { 'core.autocrlf': 'true' } },
  'autocrlf=input': { share: 0.15, settings: { 'core.autocrlf': 'input' } },
  ident: { share: 0.25, attributes: '*.c ident', files: { 'main.c': `/* $Id$ */\n${TEXT}` } },
  encoding: {
    share: 0.25,
    attributes: '*.rc text working-tree-encoding=UTF-16LE-BOM\n*.tex working-tree-encoding=ISO-8859-1',
    files: { 'app.rc': utf16(crlf(TEXT)), 'paper.tex': Buffer.from(`caf\xe9\n${TEXT}`, 'latin1') },
  },
  'two-way filter': {
    share: 0.25,
    attributes: '*.secret filter=coded',
    settings: { 'filter.coded.clean': 'base64', 'filter.coded.smudge': 'base64 -di' },
    files: { 'keys.secret': TEXT },
  },
  'one-way filter': {
    share: 0.25,
    attributes: '*.book filter=stripped',
    settings: { 'filter.stripped.clean': 'sed /^output/d', 'filter.stripped.smudge': 'cat' },
    files: { 'run.book': `output 1\n${TEXT}output 2\n` },
  },
  lfs: {
    share: hasLfs ? 0.12 : 0,
    attributes: '*.big filter=lfs -text',
    files: { 'data.big': TEXT, 'src/art.big': Buffer.from([0, 1, 2]) },
  },
  submodule: { share: 0.15 },
};

const FILES = {
  '.gitignore': '.env\n*.log\nbuild/\n',
  'a.txt': TEXT,
  'dos.txt': crlf(TEXT),
  'mixed.txt': crlf(lines(6)) + lines(12).replaceAll('line', 'row'),
  'wide.txt': utf16(TEXT),
  'flagged.txt': TEXT,
  'run.sh': TEXT,
  'src/é b.ts': TEXT,
  'src/deep/c.ts': TEXT,
  'logo.bin': Buffer.from([0, 255, 13, 10]),
};
const NEW_NAMES = [
  'new.txt',
  'src/new.ts',
  'uploads/u.txt',
  'docs/deep/n.md',
  '.env',
  'x.log',
  'new.secret',
  'new.bat',
  'notes.md',
];

/** A hook does what the test has left for it to do, once. */
const HOOK = '[ -e "$HOME/in-hook" ] || exit 0; mv "$HOME/in-hook" "$HOME/in-hook-ran"; . "$HOME/in-hook-ran"';

export function checkoutsIn(home: string): { main: Repository; task: Repository } {
  const env = { HOME: home, PATH: process.env.PATH as string, GIT_CONFIG_NOSYSTEM: '1' };
  return {
    main: new Repository(join(home, 'work/main'), env),
    task: new Repository(join(home, 'work/main.worktrees/task'), env),
  };
}

/** Makes a repository with one task under `home`, and gives the names of its features. */
export function generateRepository(home: string, dice: Dice): string[] {
  const { main, task } = checkoutsIn(home);
  const chosen = Object.entries(FEATURES).filter(([, { share }]) => dice.chance(share));
  const names = chosen.map(([name]) => name);
  Repository.at(main.dir, main.env);
  rmSync(main.path('.git/hooks'), { recursive: true });
  if (names.includes('lfs')) main.useLfs();
  for (const [, { settings = {} }] of chosen)
    for (const setting of Object.entries(settings)) main.git('config', ...setting);
  main.write(Object.assign({}, FILES, ...chosen.map(([, { files }]) => files)));
  main.write({ '.gitattributes': chosen.map(([, { attributes }]) => (attributes ? `${attributes}\n` : '')).join('') });
  chmodSync(main.path('run.sh'), 0o755);
  symlinkSync('a.txt', main.path('link'));
  if (names.includes('submodule')) {
    Repository.at(join(home, 'lib'), main.env, { 'lib.txt': TEXT });
    main.git('submodule', 'add', '--quiet', join(home, 'lib'), 'lib');
  }
  main.commit();
  main.git('worktree', 'add', '--quiet', '-b', 'task', task.dir);
  if (names.includes('submodule')) task.git('submodule', 'update', '--quiet', '--init');
  // With no hook to see them, a rebase or an update checks out no files for its commits.
  for (const name of ['pre-commit', 'pre-merge-commit', 'pre-rebase'])
    if (name === 'pre-commit' || dice.chance(0.7)) main.hook(name, HOOK);
  for (const checkout of [main, task]) {
    if (dice.chance(0.7)) writeFile(checkout.path('.env'), `KEY=${dice.word()}\n`, 0o600);
    if (dice.chance(0.4)) checkout.write({ 'build/out.js': dice.word(), 'src/deep/x.log': dice.word() });
    if (dice.chance(0.4)) mkdirSync(checkout.path('uploads'));
    if (dice.chance(0.3)) chmodSync(checkout.path('src/deep/c.ts'), 0o600);
    if (dice.chance(0.3))
      checkout.git('update-index', dice.pick(['--assume-unchanged', '--skip-worktree']), 'flagged.txt');
  }
  if (dice.chance(0.5)) writeFile(task.path('notes.md'), TEXT, 0o600);
  if (dice.chance(0.3)) symlinkSync(main.path('src'), task.path('out.log'));
  return names;
}

/** Changes or adds a line, as an editor would: the file keeps its encoding and its line ends. */
export function editLine(path: string, dice: Dice, word: string = dice.word()): void {
  const bytes = readFileSync(path);
  const encoding = bytes[0] === 0xff ? 'utf16le' : 'latin1';
  const rows = bytes.toString(encoding).split(/(?<=\n)/);
  const at = 1 + dice.below(Math.max(1, rows.length - 1));
  rows.splice(at, dice.below(2), word + (rows[at - 1]?.endsWith('\r\n') ? '\r\n' : '\n'));
  writeFile(path, Buffer.from(rows.join(''), encoding));
}

/** Its plain files, without git's own. */
export function filesIn({ dir }: Repository): string[] {
  return Object.entries(filesUnder(dir)).flatMap(([path, state]) =>
    state.startsWith('file') && !/(^|\/)\.(git|recto)/.test(path) ? path : [],
  );
}

/** Edits one file in both checkouts, mostly at different lines. Gives it in words. */
export function editInBoth(main: Repository, task: Repository, dice: Dice): string {
  const own = filesIn(task);
  const name = dice.pick(filesIn(main).filter((each) => own.includes(each)));
  for (const checkout of [main, task]) editLine(checkout.path(name), dice);
  const isStaged = dice.chance(0.3);
  if (isStaged) spawnSync('git', ['add', '--', name], { cwd: task.dir, env: task.env });
  return `${isStaged ? 'stage' : 'make'} an edit of ${name}, which main edits too`;
}

/** One thing that an agent or a user might do. Gives it in words. */
export function doSomething(checkout: Repository, dice: Dice): string {
  const [name, fresh] = [dice.pick(filesIn(checkout)), dice.pick(NEW_NAMES)];
  const [path, freshPath] = [checkout.path(name), checkout.path(fresh)];
  const git = (...args: string[]): unknown => spawnSync('git', args, { cwd: checkout.dir, env: checkout.env });
  const edit = (): void => editLine(path, dice);
  const acts: [string, () => unknown][] = [
    [`edit ${name}`, edit],
    [`edit ${name}`, edit],
    [`edit ${name} twice`, () => [edit(), edit()]],
    [`edit ${name} twice`, () => [edit(), edit()]],
    [
      `write ${fresh}`,
      () => existsSync(freshPath) || writeFile(freshPath, dice.pick([crlf, String])(lines(5, { 1: dice.word() }))),
    ],
    [`write ${fresh}`, () => existsSync(freshPath) || writeFile(freshPath, dice.word(), 0o600)],
    [`delete ${name}`, () => rmSync(path)],
    ['delete src/deep', () => rmSync(checkout.path('src/deep'), { recursive: true })],
    [`rename ${name}`, () => renameSync(path, join(dirname(path), `moved-${name.split('/').at(-1)}`))],
    [`chmod ${name}`, () => chmodSync(path, lstatSync(path).mode ^ 0o100)],
    [`touch ${name}`, () => utimesSync(path, new Date(), new Date())],
    [`link at ${name}`, () => [rmSync(path), symlinkSync('nowhere', path)]],
    [
      `folder at ${name}`,
      () => [
        rmSync(path),
        writeFile(join(path, 'in.txt'), TEXT),
        dice.chance(0.5) && writeFile(join(path, 'x.log'), TEXT),
      ],
    ],
    ['ignore less', () => checkout.write({ '.gitignore': 'node_modules\n' })],
    ['ignore more', () => checkout.write({ '.gitignore': `${FILES['.gitignore']}notes.md\nuploads/\n` })],
    [`stage an edit of ${name}, and edit on`, () => [edit(), git('add', '--', name), edit()]],
    [`add -N ${fresh}`, () => [existsSync(freshPath) || writeFile(freshPath, TEXT), git('add', '-N', fresh)]],
  ];
  const [words, act] = dice.pick(acts);
  try {
    act();
  } catch {
    // A file is where a folder would have to be, or the other way round.
  }
  return words;
}
