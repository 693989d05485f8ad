import { existsSync, mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const AGENT_COMMANDS = [
  'claude',
  'codex',
  'opencode',
  'pi',
  'copilot',
  'agy',
  'gemini',
  'qwen',
  'cursor-agent',
  'amp',
  'droid',
  'kimi',
  'recto',
  'webpane',
];

/** Makes the folder that all tests work under, with a PATH folder that holds the system's tools but no agent. */
export default function setUp(): () => void {
  // Not /tmp where there is a choice: Codex's sandbox can write there, and could not write a real data folder.
  const root = realpathSync(mkdtempSync(join(existsSync('/var/tmp') ? '/var/tmp' : tmpdir(), 'recto-')));
  const tools = join(root, 'tools');
  mkdirSync(tools);
  // Vitest runs on Electron, which is Node only while a variable says so. Codex's launcher needs a real one.
  symlinkSync(process.env.RECTO_TEST_NODE24 ?? process.execPath, join(tools, 'node'));
  const taken = new Set([...AGENT_COMMANDS, 'node']);
  for (const folder of ['/usr/bin', '/bin']) {
    for (const name of readdirSync(folder).filter((each) => !taken.has(each))) {
      taken.add(name);
      symlinkSync(join(folder, name), join(tools, name));
    }
  }
  process.env.RECTO_TEST_ROOT = root;
  return () => rmSync(root, { recursive: true, force: true });
}
