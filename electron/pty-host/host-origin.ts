import { stat } from 'node:fs/promises';
import type { PtyHostStaleness } from '@shared/app-state';
import { z } from 'zod';
import { runSystemTool } from '../system/processes/programs';

/**
 * What macOS ties a process's rights to. A PTY host that outlives its login session loses DNS and the keychain, and one
 * whose app was replaced loses the user's privacy grants. So do the programs in it, although it replies as ever.
 */
export const PtyHostOrigin = z.object({ loginSession: z.string().optional(), executable: z.string() });
export type PtyHostOrigin = z.infer<typeof PtyHostOrigin>;

/** The origin of a PTY host that would be started now. Undefined where it does not matter. */
export async function presentOrigin(
  platform: NodeJS.Platform = process.platform,
  run: typeof runSystemTool = runSystemTool,
): Promise<PtyHostOrigin | undefined> {
  if (platform !== 'darwin') return undefined;
  const [audit, { ino, mtimeMs }] = await Promise.all([
    run('/usr/bin/id', ['-A']).catch(() => ''),
    stat(process.execPath),
  ]);
  return { loginSession: /^asid=(\d+)/m.exec(audit)?.[1], executable: `${ino} ${mtimeMs}` };
}

/** A PTY host whose origin was not noted counts as started from another executable. */
export function stalenessOf(
  noted: PtyHostOrigin | undefined,
  present: PtyHostOrigin | undefined,
): PtyHostStaleness | undefined {
  if (!present) return undefined;
  if (noted?.loginSession && present.loginSession && noted.loginSession !== present.loginSession) return 'login';
  return noted?.executable === present.executable ? undefined : 'replaced';
}
