// What the oracle compares with: the folders as plain files, read with nothing of Recto's, and what git says of them.
import { existsSync, lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join, relative } from 'node:path';
import type { Repository } from '../support/repository';

/** By path: "folder MODE", "link TARGET", or "file MODE BYTES" with the bytes as Latin-1. */
export type Files = Record<string, string>;

export function filesUnder(top: string, dir: string = top, files: Files = {}): Files {
  for (const name of existsSync(dir) ? readdirSync(dir).filter((each) => each !== '.git') : []) {
    const [path, stats] = [join(dir, name), lstatSync(join(dir, name))];
    const mode = (stats.mode & 0o777).toString(8);
    if (stats.isSymbolicLink()) files[relative(top, path)] = `link ${readlinkSync(path)}`;
    else if (stats.isFile()) files[relative(top, path)] = `file ${mode} ${readFileSync(path, 'latin1')}`;
    else filesUnder(top, path, Object.assign(files, { [relative(top, path)]: `folder ${mode}` }));
  }
  return files;
}

export interface PlainCopy {
  /** Of every checkout, by their paths from the folder that holds them all. */
  files: Files;
  git: string[];
}

function gitStateOf(checkout: Repository, gitDir: string): string[] {
  if (!existsSync(checkout.dir)) return [`registered: ${existsSync(gitDir)}`];
  const read = (name: string): string =>
    existsSync(join(gitDir, name)) ? readFileSync(join(gitDir, name), 'utf8') : 'none';
  return [
    ...['HEAD', 'MERGE_HEAD', 'SQUASH_MSG', 'index.lock'].map((name) => `${name}: ${read(name).slice(0, 60)}`),
    ...checkout.git('ls-files', '--stage', '-v').split('\n'),
  ];
}

export function plainCopyOf(main: Repository, task: Repository): PlainCopy {
  const worktrees = main.path('.git/worktrees');
  return {
    files: filesUnder(join(main.dir, '..')),
    git: [
      ...main.git('for-each-ref').split('\n'),
      `worktrees: ${existsSync(worktrees) ? readdirSync(worktrees) : []}`,
      ...gitStateOf(main, main.path('.git')).map((line) => `main ${line}`),
      ...gitStateOf(task, join(worktrees, 'task')).map((line) => `task ${line}`),
    ],
  };
}
