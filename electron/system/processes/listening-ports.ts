import { readOrEmpty } from '../files/files';
import { descriptorsOf } from './open-files';
import { runSystemTool } from './programs';

const LISTENING = '0A';

/** From /proc/net/tcp: the port of each listening socket, by the name that a descriptor gives it. */
function parseSocketTable(table: string): [socket: string, port: number][] {
  return table.split('\n').flatMap((line): [string, number][] => {
    const [, local = '', , state, , , , , , inode] = line.trim().split(/\s+/);
    return state === LISTENING ? [[`socket:[${inode}]`, Number.parseInt(local.split(':')[1] ?? '', 16)]] : [];
  });
}

/** From `lsof -Fpn`: a line for a process, then one for each of its addresses. */
export function parseLsof(output: string): [pid: number, port: number][] {
  let pid = 0;
  return output.split('\n').flatMap((line): [number, number][] => {
    if (line.startsWith('p')) pid = Number(line.slice(1));
    const port = /^n.*:(\d+)$/.exec(line)?.[1];
    return port ? [[pid, Number(port)]] : [];
  });
}

export interface Listeners {
  /** Changes whenever a socket opens or closes. */
  stamp: string;
  ports: number[];
  portsOf(pid: number): Promise<number[]>;
}

/** The TCP ports that are listened on. On Linux this starts no process; on Windows none are known. */
export async function readListeners(): Promise<Listeners> {
  if (process.platform === 'linux') {
    const tables = await Promise.all(['tcp', 'tcp6'].map((name) => readOrEmpty(`/proc/net/${name}`, 'latin1')));
    const ports = new Map(tables.flatMap(parseSocketTable));
    return {
      stamp: [...ports].join(),
      ports: [...ports.values()],
      portsOf: async (pid) => (await descriptorsOf(pid)).flatMap((name) => ports.get(name) ?? []),
    };
  }
  const args = ['-nP', '-iTCP', '-sTCP:LISTEN', '-Fpn'];
  const output = process.platform === 'win32' ? '' : await runSystemTool('/usr/sbin/lsof', args).catch(() => '');
  const pairs = parseLsof(output);
  return {
    stamp: pairs.join(),
    ports: pairs.map(([, port]) => port),
    portsOf: async (pid) => pairs.flatMap(([owner, port]) => (owner === pid ? port : [])),
  };
}
