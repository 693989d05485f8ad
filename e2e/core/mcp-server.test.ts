import { rmSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { forwardingPath } from '../../electron/system/home/home';
import { Rig } from './support/rig';

test('the MCP server answers even if the data folder has moved to a disk that is not there', async () => {
  const rig = await Rig.start();
  const note = forwardingPath(rig.home.root);
  writeFileSync(note, `${rig.home.root}-unplugged`);
  const input = `${JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'ping' })}\n`;
  const { stdout, stderr } = await rig.sandbox.run('webpane', ['mcp'], { input }).finally(() => rmSync(note));
  expect(stderr).toBe('');
  expect(JSON.parse(stdout)).toMatchObject({ id: 1, result: {} });
});
