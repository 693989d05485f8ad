import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeFile } from '../../e2e/support/agent-homes';
import { commandFor } from './locate';

// The shapes of the batch files that npm writes on Windows.
const HEAD = '@ECHO off\nGOTO start\n:find_dp0\nSET dp0=%~dp0\nEXIT /b\n:start\nSETLOCAL\nCALL :find_dp0\n';
const FOR_PROGRAM = `${HEAD}"%dp0%\\node_modules\\agent\\bin\\agent.exe"   %*\n`;
const FOR_SCRIPT = `${HEAD}
IF EXIST "%dp0%\\node.exe" (
  SET "_prog=%dp0%\\node.exe"
) ELSE (
  SET "_prog=node"
  SET PATHEXT=%PATHEXT:;.JS;=;%
)

endLocal & goto #_undefined_# 2>NUL || title %COMSPEC% & "%_prog%"  "%dp0%\\node_modules\\agent\\bin\\agent.js" %*
`;
const PROMPT = 'Two lines,\n& "%PATH%"';

function install(batch: string) {
  const root = mkdtempSync(join(tmpdir(), 'Ann Lee'));
  const shim = writeFile(join(root, 'npm', 'agent.cmd'), batch.replaceAll('\n', '\r\n'), 0o755);
  const node = writeFile(join(root, 'nodejs', 'node'), '', 0o755);
  const shell = { env: { PATH: join(root, 'nodejs') }, wrappers: new Map() };
  const words = async () => {
    const { file, args } = await commandFor({ name: 'Agent' }, [shim, PROMPT], shell, root);
    return [file, ...args];
  };
  return { root, shim, node, words, bin: join(root, 'npm', 'node_modules', 'agent', 'bin') };
}

test('an agent that npm installed on Windows is started without cmd.exe', async () => {
  const program = install(FOR_PROGRAM);
  expect(await program.words()).toEqual([join(program.bin, 'agent.exe'), PROMPT]);
  const { root, node, bin, words } = install(FOR_SCRIPT);
  expect(await words()).toEqual([node, join(bin, 'agent.js'), PROMPT]);
  const beside = writeFile(join(root, 'npm', 'node.exe'), '');
  expect(await words()).toEqual([beside, join(bin, 'agent.js'), PROMPT]);
});

test.each([
  ['is the user’s own', '@call account.cmd\n"%dp0%\\agent.exe" %*\n'],
  ['sets a variable', FOR_SCRIPT.replace('IF EXIST', '@SET ACCOUNT=work\nIF EXIST')],
  ['gives Node an option', FOR_SCRIPT.replace('"%_prog%" ', '"%_prog%" --no-warnings')],
  ['needs another interpreter', FOR_SCRIPT.replaceAll('node"', 'bun"')],
])('a batch file that %s is run as it is', async (_how, batch) => {
  const { shim, words } = install(batch);
  expect(await words()).toEqual([shim, PROMPT]);
});
