// From a remote's address to its project on a forge. It asks no server anything.
import { type Environment, homeFolderIn } from '../system/processes/environment';
import { findProgram, runProgram } from '../system/processes/programs';
import type { Forge, Project } from './forge';
import { runTool, type Tool } from './tool';

/** It holds no user name and no password. */
export interface Address {
  /** With its port, unless that is ssh's. */
  server: string;
  path: string;
  isSsh: boolean;
}

export const FORGE_NAMES: Record<Project['kind'], string> = { github: 'GitHub', gitlab: 'GitLab' };

const PUBLIC_SERVERS = /^(?:www\.|ssh\.|altssh\.)?(github|gitlab)\.com$/;
const SCP_LIKE = /^(?:[^/]*@)?([^/:@]{2,}):(?!\/\/)(.*)$/;
const PROJECT_PATH = /^[\w.][\w.-]*(\/[\w.][\w.-]*)+$/;
const LOCAL_MS = 10_000;

/** Undefined for what can be no project on a forge, such as a folder. */
export function parseAddress(address: string): Address | undefined {
  const url = URL.parse(address.replace(SCP_LIKE, 'ssh://$1/$2'));
  if (!url || !/^(https?|git|(git\+)?ssh(\+git)?):$/.test(url.protocol)) return undefined;
  const server = (url.protocol.startsWith('http') ? url.host : url.hostname).toLowerCase();
  const path = url.pathname.replace(/^\/+|(\.git)?\/*$/g, '');
  return /^\w/.test(server) && PROJECT_PATH.test(path)
    ? { server, path, isSsh: url.protocol.includes('ssh') }
    : undefined;
}

/** Both forges take a path in any case. */
export function isSameProject(a: Omit<Project, 'kind'>, b: Omit<Project, 'kind'>): boolean {
  return a.server === b.server && a.path.toLowerCase() === b.path.toLowerCase();
}

function withoutPort(server: string): string {
  return server.replace(/:\d+$/, '');
}

function serverInVariable(value: string | undefined): string | undefined {
  return value && URL.parse(value.includes('://') ? value : `https://${value}`)?.host;
}

/** The tool itself is asked for one setting, because its files hold the token too. */
async function hasSetting(name: 'gh' | 'glab', key: string, server: string, env: Environment): Promise<boolean> {
  // glab would give these variables' values for any server.
  const { USER: _user, GITLAB_API_HOST: _apiHost, ...rest } = env;
  const tool = { env: rest, dir: homeFolderIn(env) };
  const asked = runTool(name, ['config', 'get', key, '--host', server], tool, { timeoutMs: LOCAL_MS });
  return asked.then(
    ({ code, stdout }) => code === 0 && stdout.toString().trim() !== '',
    () => false,
  );
}

/** A server of one's own is a forge if the user's tool is set up for it. */
async function forgeNamed(server: string, env: Environment): Promise<Omit<Project, 'path'> | undefined> {
  const kind = PUBLIC_SERVERS.exec(server)?.[1] as Project['kind'] | undefined;
  if (kind) return { kind, server: `${kind}.com` };
  const [github, gitlab] = [env.GH_HOST, env.GITLAB_HOST ?? env.GITLAB_URI ?? env.GL_HOST].map(serverInVariable);
  if (github && [github, withoutPort(github)].includes(server)) return { kind: 'github', server: github };
  if (gitlab && [gitlab, withoutPort(gitlab)].includes(server)) return { kind: 'gitlab', server: gitlab };
  for (const name of new Set([server, withoutPort(server)])) {
    if (await hasSetting('gh', 'user', name, env)) return { kind: 'github', server: name };
    for (const key of ['user', 'api_host'])
      if (await hasSetting('glab', key, name, env)) return { kind: 'gitlab', server: name };
  }
  return undefined;
}

/** What a name stands for in the user's ssh config. With -G, ssh connects to nothing. */
async function serverBehind(alias: string, env: Environment): Promise<string | undefined> {
  const ssh = await findProgram('ssh', env, homeFolderIn(env));
  const settings = ssh && (await runProgram(ssh, ['-G', '--', alias], { env, timeoutMs: LOCAL_MS }).catch(() => ''));
  return /^hostname (\w\S*)/m.exec(settings ?? '')?.[1]?.toLowerCase();
}

/** The project at the first of a remote's addresses that is on a forge. */
export async function projectAt(addresses: string[], env: Environment): Promise<Project | undefined> {
  for (const { server, path, isSsh } of addresses.flatMap((each) => parseAddress(each) ?? [])) {
    let found = await forgeNamed(server, env);
    const behind = !found && isSsh && (await serverBehind(server, env));
    if (behind && behind !== server) found = await forgeNamed(behind, env);
    if (found) return { ...found, path };
  }
  return undefined;
}

/** The adapters are loaded on first use. */
export async function openForge(project: Project, tool: Tool): Promise<Forge> {
  return project.kind === 'github'
    ? (await import('./github/github')).openGithub(project, tool)
    : (await import('./gitlab/gitlab')).openGitlab(project, tool);
}
