import { expect, onTestFinished, test } from 'vitest';
import { COMMAND_WORDS } from '../../electron/main/command-words';
import { Sandbox } from '../support/sandbox';

test('the packaged executable knows every command of recto, and so opens no window on a folder of that name', async () => {
  const sandbox = new Sandbox('http://127.0.0.1:9', undefined);
  onTestFinished(() => sandbox.dispose());
  const { stdout } = await sandbox.run('recto', ['--help']);
  const listed = stdout.split('Commands:')[1].match(/(?<=^ {2})[a-z-]+/gm);
  expect(COMMAND_WORDS.filter((word) => !word.startsWith('-')).sort()).toEqual(listed.sort());
});
