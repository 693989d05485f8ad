// Chromium forgets a cookie with no expiry when it quits. A preview comes back after a restart, so its sign-in should too.
import { join } from 'node:path';
import type { Session } from 'electron';
import { z } from 'zod';
import { logError } from '../../system/files/log';
import { StoredFile } from '../../system/files/stored-file';
import { coalesce } from '../../system/scheduling';

const Cookie = z.object({
  name: z.string(),
  value: z.string(),
  domain: z.string(),
  hostOnly: z.boolean(),
  path: z.string(),
  secure: z.boolean(),
  httpOnly: z.boolean(),
  sameSite: z.enum(['unspecified', 'no_restriction', 'lax', 'strict']),
});
const FORMAT = { version: 1, schema: z.object({ cookies: z.array(Cookie).default([]) }) };

/** Puts back the partition's cookies that have no expiry, and from then on keeps a copy of them beside its others. */
export async function keepSessionCookies({ cookies, storagePath }: Session): Promise<void> {
  if (!storagePath) return;
  const file = await StoredFile.open(join(storagePath, 'session-cookies.json'), FORMAT, logError);
  // One that Chromium no longer accepts must not cost the others.
  await Promise.allSettled(
    file.value.cookies.map(({ hostOnly, domain, ...cookie }) =>
      cookies.set({
        ...cookie,
        url: `${cookie.secure ? 'https' : 'http'}://${domain.replace(/^\./, '')}`,
        ...(hostOnly ? {} : { domain }),
      }),
    ),
  );
  const save = coalesce(async () => {
    file.value = FORMAT.schema.parse({ cookies: await cookies.get({ session: true }) });
    // Chromium writes the others only every half minute, so a crash would lose a sign-in.
    await Promise.all([file.saveOrWarn(), cookies.flushStore()]);
  });
  cookies.on('changed', () => void save().catch(logError));
}
