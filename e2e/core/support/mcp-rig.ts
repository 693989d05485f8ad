import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { expect, onTestFinished } from 'vitest';
import { connectMcp } from '../../support/mcp';
import { Rig } from './rig';

/** Whether that `webpane` is still the shell script, and has not become Node. */
export function isRelay(pid: number): boolean {
  return !readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes('webpane.js');
}

/** A shell with a page, and an MCP client in it. The page's arrival starts the tool server. */
export async function withMcp(hasToolServer: boolean) {
  const rig = new Rig();
  onTestFinished(() => rig.dispose());
  rig.hasToolServer = hasToolServer;
  await rig.start();
  const { id } = await rig.open('shell');
  const page = await rig.publish(id, '# Shop');
  const folder = rig.home.path('run', 'tools');
  const slots = () => (existsSync(folder) ? readdirSync(folder).filter((name) => !name.startsWith('.')) : []);
  await expect.poll(() => slots().length > 0).toBe(hasToolServer);
  const connect = async (session = id) => {
    const mcp = await connectMcp(rig.sandbox, session);
    onTestFinished(() => mcp.close());
    return mcp;
  };
  const mcp = await connect();
  expect(isRelay(mcp.pid)).toBe(hasToolServer);
  const due = async () => (await (await rig.client(id)).fetchAnswers({})).answers.length;
  return { rig, id, page, mcp, due, connect, slots };
}
