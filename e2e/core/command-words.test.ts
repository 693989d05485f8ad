import { COMMAND_WORDS } from '@shared/command-words';
import { expect, onTestFinished, test } from 'vitest';
import { Sandbox } from '../support/sandbox';

test('every command of recto is loaded by its name, and the packaged executable takes none for a folder', async () => {
  const sandbox = new Sandbox('http://127.0.0.1:9', undefined);
  onTestFinished(() => sandbox.dispose());
  const { stdout } = await sandbox.run('recto', ['--help']);
  const listed = stdout.split('Commands:')[1].match(/(?<=^ {2})[a-z-]+/gm);
  expect(COMMAND_WORDS.filter((word) => !word.startsWith('-')).sort()).toEqual(listed.sort());
  for (const word of listed)
    expect((await sandbox.run('recto', [word, '--help'])).stdout).toContain(`Usage: recto ${word} `);
});
