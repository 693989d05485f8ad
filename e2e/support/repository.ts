import { execFileSync, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { writeFile } from './agent-homes';

const SETTINGS = `[user]
name = Test
email = test@example.invalid
[init]
defaultBranch = main
[protocol "file"]
allow = always
[core]
symlinks = true
longpaths = true
[gc]
auto = 0
`;

export const hasLfs = spawnSync('git', ['lfs', 'version']).status === 0;

/** As many numbered lines, some of them replaced. */
export function lines(count: number, replaced: Record<number, string> = {}): string {
  return Array.from({ length: count }, (_, at) => `${replaced[at + 1] ?? `line ${at + 1}`}\n`).join('');
}

/** A real git checkout. */
export class Repository {
  constructor(
    readonly dir: string,
    readonly env: Record<string, string>,
  ) {}

  /** With these files committed, if any are given. */
  static at(dir: string, env: Record<string, string>, files?: Record<string, string | Uint8Array>): Repository {
    writeFile(join(env.HOME as string, '.gitconfig'), SETTINGS);
    mkdirSync(dir, { recursive: true });
    const repository = new Repository(dir, env);
    repository.git('init', '--quiet');
    if (files) repository.commit(files);
    return repository;
  }

  /** With a home of its own. */
  static alone(files?: Record<string, string | Uint8Array>): Repository {
    const HOME = mkdtempSync(join(tmpdir(), 'git'));
    return Repository.at(
      join(HOME, 'bakery'),
      { HOME, PATH: process.env.PATH as string, GIT_CONFIG_NOSYSTEM: '1' },
      files,
    );
  }

  git(...args: string[]): string {
    const options = { cwd: this.dir, env: this.env, stdio: 'pipe', maxBuffer: 256 << 20 } as const;
    return execFileSync('git', args, options).toString().trimEnd();
  }

  path(name: string): string {
    return join(this.dir, name);
  }

  in(dir: string): Repository {
    return new Repository(dir, this.env);
  }

  withIndex(path: string): Repository {
    return new Repository(this.dir, { ...this.env, GIT_INDEX_FILE: path });
  }

  useLfs(): void {
    this.git('lfs', 'install', '--local', '--skip-repo');
  }

  write(files: Record<string, string | Uint8Array>): void {
    for (const [name, content] of Object.entries(files)) writeFile(this.path(name), content);
  }

  read(name: string): string {
    return readFileSync(this.path(name), 'utf8');
  }

  commit(files: Record<string, string | Uint8Array> = {}): void {
    this.write(files);
    this.git('add', '--all');
    this.git('commit', '--quiet', '--allow-empty', '-m', `Change ${Object.keys(files).slice(0, 3).join(', ')}`);
  }

  worktree(branch: string): Repository {
    const dir = join(this.dir, '..', branch);
    this.git('worktree', 'add', '--quiet', '-b', branch, dir);
    return this.in(dir);
  }

  /** Adds and commits one, and gives its checkout. */
  submodule(name: string, files: Record<string, string>): Repository {
    const { dir } = Repository.at(mkdtempSync(join(this.env.HOME as string, 'submodule')), this.env, files);
    this.git('submodule', 'add', '--quiet', dir, name);
    this.commit();
    return this.in(this.path(name));
  }

  /** It leaves the merge half done. */
  mergeWithConflict(branch: string): void {
    if (spawnSync('git', ['merge', branch], { cwd: this.dir, env: this.env }).status !== 1)
      throw new Error(`${branch} was meant to conflict.`);
  }

  hook(name: string, body: string): void {
    writeFile(this.path(`.git/hooks/${name}`), `#!/bin/sh\n${body}\n`, 0o755);
  }

  /** The name and content of every file, those in .git too. */
  fingerprint(): string[] {
    const files = readdirSync(this.dir, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
    const paths = files.map(({ parentPath, name }) => join(parentPath, name));
    return paths.map((path) => `${path} ${createHash('sha1').update(readFileSync(path)).digest('hex')}`).sort();
  }
}
