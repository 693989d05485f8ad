import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import schema from '../../../docs/workspace.schema.json';
import { Desk } from '../../../e2e/support/desk';
import { Repository } from '../../../e2e/support/repository';
import { AgentRegistry } from '../../agents/registry';
import { readPlan } from './plan';
import { importTmuxIde } from './tmux-ide';
import { workspaceJsonSchema } from './workspace-schema';

const agents = new AgentRegistry(() => []);
const FILE = `version: 1
before: make deps
sessions:
  - title: Café
    agent: claude
    args: [--model, opus]
    focus: true
  - command: npm start
    dir: shop/web
    env: { PORT: 4100, NODE: 20.10 }
`;

function project(files) {
  const root = mkdtempSync(join(tmpdir(), 'project-'));
  for (const [name, content] of Object.entries({ '.git/HEAD': '', ...files })) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), content);
  }
  return root;
}

async function planOf(content) {
  const root = project({ '.recto/workspace.yml': content });
  return JSON.parse(JSON.stringify(await readPlan(root, agents)).replaceAll(basename(root), ''));
}

test('the file is found from below, but not from beyond a git root, and the local one is laid over it', async () => {
  const root = project({
    '.recto/workspace.yml': FILE,
    '.recto/workspace.local.yml': 'before: ""\nenv: {KEY: mine}',
    'a/b/c': '',
    'inner/.git': '',
  });
  expect(await readPlan(join(root, 'a/b'), agents)).toMatchObject({
    before: undefined,
    sessions: [
      { title: 'Café', agent: 'claude', args: ['--model', 'opus'], dir: root, focus: true },
      { line: 'npm start', dir: join(root, 'shop/web'), env: { PORT: '4100', NODE: '20.10', KEY: 'mine' } },
    ],
  });
  expect(await readPlan(join(root, 'inner'), agents)).toBeUndefined();
});

test.each([
  ['a BOM and CRLF', `\ufeff${FILE.replaceAll('\n', '\r\n')}`],
  ['UTF-16', Buffer.from(`\ufeff${FILE}`, 'utf16le')],
  ['a comment that names a charset', `# <meta charset="shift_jis">\n${FILE}`],
  ['tabs', FILE.replace(/^( {2})+/gm, (spaces) => '\t'.repeat(spaces.length / 2))],
  ['no-break spaces', FILE.replace(/^ +/gm, (spaces) => '\u00a0'.repeat(spaces.length))],
  ['yes, quotes and markers', `---\n${FILE.replace('true', 'Yes').replace('version: 1', 'version: "1"')}...\n`],
  [
    'a line of arguments, and backslashes',
    FILE.replace('[--model, opus]', '--model "opus"').replace('shop/web', 'shop\\web'),
  ],
])('%s read the same', async (_how, content) => {
  expect(await planOf(content)).toEqual(await planOf(FILE));
});

test.each([
  ['focus: true', 'focus: maybe', ':7: sessions[0].focus: expected true or false'],
  ['dir:', 'folder:', ':9: sessions[1].folder: unknown key; expected one of: title'],
  ['agent: claude', 'agent: clod', ':5: sessions[0].agent: Unknown agent "clod". Expected one of: claude'],
  ['dir: shop/web', 'agent: codex', ':8: sessions[1].command: expected either agent or command'],
  ['4100', '[1]', ':10: sessions[1].env.PORT: expected text or a number'],
  ['version: 1', 'version: 2', ':1: version: expected 1'],
  ['version: 1', 'before: twice', ':2: before: expected valid YAML'],
])('%s as %s is refused with file, line, key and what was expected', async (right, wrong, message) => {
  await expect(planOf(FILE.replace(right, wrong))).rejects.toThrow(`workspace.yml${message}`);
});

test('the published JSON Schema is the one in use', () => {
  expect(schema).toEqual(workspaceJsonSchema());
});

test('an import lists each field that it cannot carry, keeps the local file apart, and overwrites nothing', async () => {
  const source = `version: 1
name: bakery
before: make deps
terminal:
  rows:
    - size: 65%
      panes:
        - { id: lead, title: Lead, command: claude --model "big one", focus: true }
        - { command: codex && say done, dir: shop, env: { PORT: 4100 } }
        - { type: changes, title: Diff }
        - {}
missions: { reviewer: critic }
`;
  const root = project({
    '.tmux-ide/workspace.yml': source,
    '.tmux-ide/workspace.local.yml': 'before: KEY=secret make',
    'ide.yml': 'rows: []',
  });
  const conversion = await importTmuxIde(root);
  const panes = 'terminal.rows[0].panes';
  expect(conversion.dropped.map(({ key, line }) => `${line} ${key}`)).toEqual([
    '2 name',
    '6 terminal.rows[0].size',
    `8 ${panes}[0].id`,
    `10 ${panes}[2].type`,
    `10 ${panes}[2].title`,
    '12 missions.reviewer',
  ]);
  expect(conversion.files[0].text).not.toContain('secret');
  const { writer } = new Desk(new Repository(root, { HOME: root }));
  await importTmuxIde(root, writer);
  expect(await readPlan(root, agents)).toMatchObject({
    before: 'KEY=secret make',
    sessions: [
      { agent: 'claude', args: ['--model', 'big one'], focus: true },
      { line: 'codex && say done', env: { PORT: '4100' } },
      { agent: 'shell' },
    ],
  });
  await expect(importTmuxIde(root, writer)).rejects.toThrow('already exists');
  expect(readFileSync(join(root, '.tmux-ide/workspace.yml'), 'utf8')).toBe(source);
});

test('a legacy ide.yml is imported, and its secrets are named but not shown', async () => {
  const conversion = await importTmuxIde(
    project({ 'ide.yml': 'auth: {secret: hush}\nrows:\n  - panes:\n      - {command: opencode, role: lead}' }),
  );
  expect(conversion.dropped.map(({ key }) => key)).toEqual(['auth.secret', 'rows[0].panes[0].role']);
  expect(conversion.files[0].text).toContain('agent: opencode');
  expect(JSON.stringify(conversion)).not.toContain('hush');
  await expect(importTmuxIde(project({ 'ide.yml': 'rows:\n  - panes: 3' }))).rejects.toThrow(
    'ide.yml:2: rows[0].panes: expected a list',
  );
});
