import { existsSync, mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isWindows } from '../../e2e/support/system';
import { Exchange } from '../exchange/exchange';
import { Home } from '../system/home/home';
import type { Agent, LaunchContext } from './agent';
import { optionWords, parseArguments } from './arguments';
import { claude } from './claude/claude';
import { codex } from './codex/codex';
import { canHaveServer } from './codex/own-server';
import { opencode } from './opencode/opencode';

const ID = '01a2ab9e-f80a-7b63-8042-dcc0ed028bfa';
const OTHER = '01a2aba4-6ed2-70b2-95bd-b3c60d028bfa';
const RESUMED = { conversationId: ID, wasUsed: true };

/** The launch's arguments, without those that only wire Recto in. */
async function launch(agent: Agent, args: string[], again?: LaunchContext['again'], without = ['--remote']) {
  const dir = mkdtempSync(join(tmpdir(), 'launch'));
  for (const file of [
    `.claude/projects/p/${ID}.jsonl`,
    `.codex/sessions/2026/12/25/rollout-2026-12-25T05-16-39-${ID}.jsonl`,
  ]) {
    mkdirSync(dirname(join(dir, file)), { recursive: true });
    writeFileSync(join(dir, file), '');
  }
  const exchange = new Exchange(new Home(dir), 'tab', dir);
  const launched = await agent.launch({
    exchange,
    dir,
    env: { HOME: dir, USERPROFILE: dir, PATH: '/bin' },
    args,
    again,
    without,
  });
  const isOurs = (word = ''): boolean =>
    word.includes(basename(dir)) || /^(tui|mcp_servers\.recto|shell_environment_policy)\.|^mcp_optional/.test(word);
  // A prompt that went into its file is shown in its place on the line.
  const kept = existsSync(exchange.prompt) ? readFileSync(exchange.prompt, 'utf8') : '';
  const words = launched.args.map((word) => word.replace(/My message is in the file .*/, `file:${kept}`));
  if (launched.input) words.push(`input:${kept}`);
  const own = words.filter((word, at) => !isOurs(word) && !isOurs(words[at + 1]));
  return { ...launched, line: own.join(' '), exchange };
}

test.each([
  [claude, '--continue --model opus', '--continue --model opus', `--resume ${ID} --model opus`],
  [claude, `-r ${OTHER} --fork-session hello`, `-r ${OTHER} --fork-session input:hello`, `--resume ${ID}`],
  [
    claude,
    `--session-id ${ID} --add-dir a b -- -c`,
    `--session-id ${ID} --add-dir a b input:-c`,
    `--resume ${ID} --add-dir a b`,
  ],
  [
    claude,
    '-c --append-system-prompt --resume',
    '-c --append-system-prompt --resume',
    `--resume ${ID} --append-system-prompt --resume`,
  ],
  [claude, '--resume --later-option value', '--resume --later-option value', `--resume ${ID} --later-option value`],
  [codex, 'resume --last go', 'resume --no-daemon --last -- file:go', `resume --no-daemon -- ${ID}`],
  [codex, 'resume --last -m resume', 'resume --no-daemon --last -m resume', `resume --no-daemon -m resume -- ${ID}`],
  [
    codex,
    `-s read-only fork ${OTHER} go`,
    `fork --no-daemon -s read-only -- ${OTHER} file:go`,
    `resume --no-daemon -s read-only -- ${ID}`,
  ],
  [codex, '-c a=1 -i x.png -- fork', '--no-daemon -c a=1 -i x.png -- file:fork', `resume --no-daemon -c a=1 -- ${ID}`],
  [opencode, 'shop -s ses_1 --fork -m a/b', 'shop -s ses_1 --fork -m a/b', `shop --session ${ID} -m a/b`],
  [opencode, '--prompt hi --continue', '--continue --prompt=file:hi', `--session ${ID}`],
])('case %#: arguments hold on a first launch, and are not repeated wrongly', async (agent, given, first, restored) => {
  // On Windows, Claude Code too is given a line that names the prompt's file.
  expect((await launch(agent, given.split(' '))).line).toBe(isWindows ? first.replace('input:', '-- file:') : first);
  expect((await launch(agent, given.split(' '), RESUMED)).line).toBe(restored);
});

test('only arguments that open an existing conversation name one', () => {
  const named = (agent: Agent, line: string) => agent.conversationNamedBy?.(line.split(' '));
  expect([named(claude, `-r ${ID}`), named(codex, `-m x resume ${ID}`), named(opencode, '--session=ses_1')]).toEqual([
    ID,
    ID,
    'ses_1',
  ]);
  for (const line of [`-r ${ID} --fork-session`, '-r search-term', `-- -r ${ID}`])
    expect(named(claude, line)).toBeUndefined();
  for (const line of [`fork ${ID}`, 'resume --last', `-- resume ${ID}`]) expect(named(codex, line)).toBeUndefined();
  expect(named(opencode, '-s ses_1 --fork')).toBeUndefined();
});

test('a conversation that was used and is gone is refused; one that was never used starts fresh', async () => {
  for (const agent of [claude, codex]) {
    await expect(launch(agent, [], { conversationId: OTHER, wasUsed: true })).rejects.toThrow(
      `no conversation ${OTHER}`,
    );
    expect((await launch(agent, [], { conversationId: OTHER, wasUsed: false })).line).not.toContain('resume');
  }
});

test.skipIf(isWindows)(
  'Codex gets a server of its own, with the user’s settings, unless an argument rules that out',
  async () => {
    const given = ['-c', 'a="it\'s"', '-C', 'shop', '--search', 'go'];
    const { command, args, exchange } = await launch(codex, given, undefined, []);
    expect([command, args[1]]).toEqual([
      '/bin/sh',
      expect.stringMatching(/codex app-server --listen .* -c 'a="it'\\''s"' /),
    ]);
    const socket = `unix://${exchange.home.socket('server-tab')}`;
    expect(args.slice(3, 7)).toEqual(['--remote', socket, '--cd', join(exchange.dropFolder, 'shop')]);
    expect(args.slice(-3)).toEqual(['-c', given[1], '--search']);
    for (const line of [
      '--add-dir x',
      '-p work',
      '--worktree',
      '--no-daemon',
      '--newer',
      '--yolo',
      '-c sandbox_mode=x',
    ])
      expect((await launch(codex, line.split(' '), undefined, [])).command, line).toBe('codex');
    expect(canHaveServer(parseArguments([], { none: [], one: [] }), { without: [] }, 'win32')).toBe(false);
  },
);

test('a remote Codex is not told to run without its daemon', async () => {
  expect((await launch(codex, ['--remote', 'unix:///x'])).line).toBe('--remote unix:///x');
});

test('the user’s --settings joins ours in one value, and a bad one is refused', async () => {
  const { args, exchange } = await launch(claude, [
    '--settings',
    '{"model":"x","permissions":{"allow":["Read"],"deny":["Bash"]}}',
  ]);
  expect(args.filter((word) => word === '--settings')).toHaveLength(1);
  expect(JSON.parse(readFileSync(join(exchange.agentFolder, 'settings.json'), 'utf8'))).toMatchObject({
    model: 'x',
    permissions: { allow: ['Read', 'mcp__recto'], deny: ['Bash'] },
  });
  await expect(launch(claude, ['--settings', 'absent.json'])).rejects.toThrow(
    /--settings could not be read.*absent.json/,
  );
});

test('parsing loses no word and invents none', () => {
  const word = fc.constantFrom('-a', '-b', '-bx', '--many', '--b=1', '--new', 'x', 'two words', '-');
  fc.assert(
    fc.property(fc.array(word), (args) => {
      const parsed = parseArguments(args, { none: ['-a'], one: ['-b'], many: ['--many'] });
      expect([...optionWords(parsed), ...parsed.positionals].sort()).toEqual(args.toSorted());
    }),
    { seed: 1 },
  );
});
