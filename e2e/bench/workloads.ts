export const FLOOD_LINE = '\x1b[32mINFO\x1b[0m worker handled a request for /menu in \x1b[1m12 ms\x1b[0m';

export function colouredLog(bytes: number): string {
  let log = '';
  for (let line = 0; log.length < bytes; line++) {
    log += `\x1b[2m${String(line).padStart(8, '0')}\x1b[0m \x1b[3${1 + (line % 6)}mworker-${line % 13}\x1b[0m GET /menu/${line * 7919} \x1b[1m200\x1b[0m in ${line % 97} ms\n`;
  }
  return log;
}
