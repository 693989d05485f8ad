import { appendFileSync, mkdirSync, renameSync, statSync } from 'node:fs';
import { dirname } from 'node:path';

const ROTATE_BYTES = 1 << 20;

let logPath: string | undefined;

export function logTo(path: string): void {
  logPath = path;
}

/** Records a fault that no caller is waiting to hear of. Never pass it what a user or an agent said. */
export function logError(error: unknown): void {
  const line = `${new Date().toISOString()} ${error instanceof Error ? error.stack : String(error)}\n`;
  if (!logPath) return void process.stderr.write(line);
  try {
    mkdirSync(dirname(logPath), { recursive: true, mode: 0o700 });
    if ((statSync(logPath, { throwIfNoEntry: false })?.size ?? 0) > ROTATE_BYTES) renameSync(logPath, `${logPath}.1`);
    appendFileSync(logPath, line, { mode: 0o600 });
  } catch {
    // A full disk must not turn one fault into two.
  }
}
