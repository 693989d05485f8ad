// What the tests of the writer's commits, merges and updates share.
import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { isAlive } from '../../electron/system/processes/process-list';
import { filesUnder } from '../oracle/plain-copy';
import { Desk } from '../support/desk';
import { lines, Repository } from '../support/repository';
import { shWord } from '../support/system';

export function withTask(files: Record<string, string> = {}): { main: Repository; task: Repository; desk: Desk } {
  const main = Repository.alone({ 'a.txt': lines(9), ...files });
  return { main, task: main.worktree('task'), desk: new Desk(main) };
}

interface HeldHook {
  release(): void;
  reached(desk: Desk): Promise<void>;
  isRunning(): boolean;
}

function isGitNoted({ journalFolder }: Desk): boolean {
  const begun = globSync(join(journalFolder, '*', 'begun.json')).map((path) => JSON.parse(readFileSync(path, 'utf8')));
  return begun.length === 0 || begun.some(({ process }) => process && isAlive(process));
}

/** A hook that prints, and then waits until it is let go. */
export function holdIn(repository: Repository, hook: string, afterwards = 'true'): HeldHook {
  const [gate = '', pid = ''] = ['gate', 'pid'].map((name) => join(repository.env.HOME as string, name));
  repository.hook(
    hook,
    `echo $$ > ${shWord(pid)}; echo waiting; until [ -e ${shWord(gate)} ]; do sleep 0.02; done; ${afterwards}`,
  );
  const release = (): void => repository.write({ '../gate': '' });
  onTestFinished(release);
  return {
    release,
    async reached(desk) {
      await expect.poll(() => desk.writer.running[0]?.output).toContain('waiting');
      // A hook can print before its git's pid is on disk, and only then could a restart end it.
      await expect.poll(() => isGitNoted(desk)).toBe(true);
    },
    isRunning: () => isAlive({ pid: Number(readFileSync(pid)) }),
  };
}

export function stop(words: string): { isDone: false; summary: unknown } {
  return { isDone: false, summary: expect.stringContaining(words) };
}

/** All that a write which is refused or undone must leave as it was. */
export function stateOf(...checkouts: Repository[]): unknown[] {
  const asked = ['status', 'ls-files --stage -v', 'for-each-ref', 'worktree list'];
  return checkouts.map((each) => [
    filesUnder(each.dir),
    ...asked.map((words) => each.git('--no-optional-locks', ...words.split(' '))),
  ]);
}

/** Has git sign each commit, with a program that answers as gpg does. */
export function signWithStandIn(repository: Repository): void {
  const signature = '-----BEGIN PGP SIGNATURE-----\nmade up\n-----END PGP SIGNATURE-----';
  repository.hook('sign', `cat > /dev/null; printf '\\n[GNUPG:] SIG_CREATED \\n' >&2; echo '${signature}'`);
  repository.git('config', 'gpg.program', repository.path('.git/hooks/sign'));
  repository.git('config', 'commit.gpgSign', 'true');
}
