import { Refusal } from '@shared/errors';
import { z } from 'zod';
import { parseJson } from '../../system/files/files';
import type { RemoteShell } from '../ssh/remote-shell';
import { buildName, packBundle } from './bundle';
import { judgeHost } from './facts';
import { type Download, officialNode } from './official-node';
import { PREPARE, receiveBundleAndStart, receiveNode, startOrDescribe } from './scripts';

const Text = z.string().max(4000);
/** The bridge's one line. With no `problem`, the core's stream follows it. */
const BridgeReport = z.object({
  notes: z.array(Text).max(10).default([]),
  problem: Text.optional(),
  isLasting: z.boolean().optional(),
});
export type BridgeReport = z.input<typeof BridgeReport>;

export class RemovedError extends Refusal {
  override message = 'Recto has been removed there, perhaps from another computer. Connecting installs it again.';
}

async function install(shell: RemoteShell, facts: string, options: Download): Promise<string> {
  const { platform, hasNode } = judgeHost(facts);
  const onProgress = (text: string): void => {
    shell.bePatient();
    options.onProgress(text);
  };
  const send = async (what: string, bytes: Buffer, script: string): Promise<string> => {
    await shell.run(script);
    return shell.send(bytes, (share) => onProgress(`Sending ${what}: ${Math.round(share * 100)}%`));
  };
  await shell.run(PREPARE);
  if (!hasNode) {
    const { archive, member } = await officialNode(platform, { ...options, onProgress });
    await send('Node', archive, receiveNode(archive.length, member));
  }
  const bundle = await packBundle();
  return send('Recto', bundle, receiveBundleAndStart(bundle.length));
}

/** Installs this build if the host lacks it, and leaves the shell's stream joined to the core. Gives notes for the user. */
export async function reachCore(
  shell: RemoteShell,
  folder: string | undefined,
  options: Download & { isUpgradeOnly: boolean },
): Promise<string[]> {
  const first = await shell.run(startOrDescribe(await buildName(), folder, options.isUpgradeOnly));
  if (first === 'removed') throw new RemovedError();
  const line = first.startsWith('facts|') ? await install(shell, first, options) : first;
  const { notes, problem, isLasting } = parseJson(line, BridgeReport) ?? {};
  if (!notes) throw new Refusal('It answered with what Recto cannot read.');
  if (problem) throw isLasting ? new Refusal(problem) : new Error(problem);
  return notes;
}
