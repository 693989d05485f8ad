import { delimiter } from 'node:path';
import { expect, test } from 'vitest';
import { childEnvironment, homeFolderIn } from './environment';
import { inNodeMode } from './node-mode';

test('a child gets the user’s variables and none that describe what launched us', () => {
  const own = {
    HOME: '/h',
    CLAUDE_CONFIG_DIR: '/c',
    CODEX_HOME: '/x',
    CLAUDE_CODE_USE_BEDROCK: '1',
    npm_config_prefix: '/n',
    ELECTRON_MIRROR: 'https://mirror.example.invalid/',
    GIT_ASKPASS: '/own/askpass.sh',
  };
  const left = [
    'ELECTRON_RUN_AS_NODE',
    'RECTO_SESSION',
    'TMUX',
    'GPG_TTY',
    'TERM_PROGRAM',
    'CLAUDECODE',
    'CODEX_THREAD_ID',
    'OPENCODE_PID',
  ];
  expect(childEnvironment({ ...own, ...Object.fromEntries(left.map((name) => [name, '1'])) })).toEqual(own);
});

test('what npm start adds is taken out again', () => {
  const env = {
    npm_lifecycle_event: 'start',
    npm_config_prefix: '/p',
    PATH: `/r/node_modules/.bin${delimiter}/usr/bin`,
  };
  expect(childEnvironment(env)).toEqual({ PATH: '/usr/bin' });
});

test('what an outer Recto session set for its agent is undone', () => {
  const overrides = JSON.stringify({ OPENCODE_TUI_CONFIG: null, OPENCODE_CONFIG_CONTENT: '{}' });
  const env = { RECTO_OVERRIDES: overrides, OPENCODE_TUI_CONFIG: '/ours', OPENCODE_CONFIG_CONTENT: 'ours' };
  expect(childEnvironment(env)).toEqual({ OPENCODE_CONFIG_CONTENT: '{}' });
});

test('what an AppImage adds is taken out again', () => {
  const APPDIR = '/tmp/.mount_Recto';
  const env = {
    APPDIR,
    PATH: `${APPDIR}:${APPDIR}/usr/sbin:${APPDIR}-mine:/usr/bin`,
    LD_LIBRARY_PATH: `${APPDIR}/usr/lib:`,
    XDG_DATA_DIRS: `${APPDIR}/usr/share/:/usr/share`,
    GSETTINGS_SCHEMA_DIR: `${APPDIR}/usr/share/glib-2.0/schemas`,
  };
  expect(childEnvironment(env)).toEqual({ PATH: `${APPDIR}-mine:/usr/bin`, XDG_DATA_DIRS: '/usr/share' });
});

test('the user’s Node variables pass through our processes unseen, and reach their programs', () => {
  const own = { NODE_OPTIONS: '--require theirs', NODE_EXTRA_CA_CERTS: '/company.pem' };
  const ours = inNodeMode(childEnvironment(inNodeMode(own)));
  expect(Object.keys(ours).filter((name) => name.startsWith('NODE_'))).toEqual([]);
  expect(childEnvironment(ours)).toEqual(own);
});

test('VS Code’s helpers for git go with the variables that they need', () => {
  const helpers = { GIT_ASKPASS: '/code/git/dist/askpass.sh', GIT_EDITOR: '"/code/git/dist/git-editor.sh"' };
  expect(childEnvironment({ ...helpers, VSCODE_GIT_ASKPASS_MAIN: 'a', VSCODE_GIT_EDITOR_MAIN: 'b' })).toEqual({});
});

test('Windows’ own spelling of the PATH and the shell is found', () => {
  expect(childEnvironment({ Path: 'a', ComSpec: 'b' })).toEqual({ PATH: 'a', COMSPEC: 'b' });
});

test('on Windows an agent’s home folder is the profile, whatever HOME says', () => {
  const env = { HOME: '/msys/home', USERPROFILE: 'C:\\Users\\baker' };
  expect([homeFolderIn(env, 'win32'), homeFolderIn(env, 'linux')]).toEqual([env.USERPROFILE, env.HOME]);
});
