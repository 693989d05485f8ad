import { Refusal } from '@shared/errors';
import { formatBytes } from '@shared/limits';
import { isOlder } from '../../agents/locate';

const SYSTEMS = new Map([
  ['Linux', 'linux'],
  ['Darwin', 'darwin'],
]);
const PROCESSORS = new Map([
  ['x86_64', 'x64'],
  ['amd64', 'x64'],
  ['aarch64', 'arm64'],
  ['arm64', 'arm64'],
]);
/** What node-pty's binaries and Node 24 are built for. */
const OLDEST = { glibc: '2.28', macOS: '13.5' };
const ROOM_BYTES = { core: 20 << 20, node: 200 << 20 };

/** Reads the line that `startOrDescribe` prints. Throws why the host cannot be used. `platform` is as Node names it. */
export function judgeHost(line: string): { platform: string; hasNode: boolean } {
  const [, system = '', processor = '', base = '', freeKiB = '', node, lacks = '', ...root] = line
    .slice(0, 2000)
    .split('|');
  const refuse = (reason: string): never => {
    throw new Refusal(reason);
  };
  const os = SYSTEMS.get(system) ?? refuse(`It runs ${system}. A host must run Linux or macOS.`);
  const arch = PROCESSORS.get(processor) ?? refuse(`Its processor is ${processor}. A host must be x64 or arm64.`);
  const version = /\d+\.\d+/.exec(base)?.[0] ?? '0';
  if (os === 'linux' && !/glibc|GNU libc/i.test(base))
    refuse(
      `It has ${/musl/.test(base) ? 'musl and ' : ''}no glibc. A Linux host needs glibc ${OLDEST.glibc} or later.`,
    );
  const name = os === 'linux' ? 'glibc' : 'macOS';
  if (isOlder(version, OLDEST[name])) refuse(`It has ${name} ${version}. A host needs ${OLDEST[name]} or later.`);
  if (lacks) refuse(`It lacks${lacks}, which Recto needs to unpack its files.`);
  const [free, needed] = [Number.parseInt(freeKiB, 10) * 1024, ROOM_BYTES.core + (node ? 0 : ROOM_BYTES.node)];
  if (free < needed)
    refuse(
      `The disk of ${root.join('|')} is full: it has ${formatBytes(free)} free, and Recto needs ${formatBytes(needed)}. Make room, or name another folder for Recto.`,
    );
  return { platform: `${os}-${arch}`, hasNode: Boolean(node) };
}
