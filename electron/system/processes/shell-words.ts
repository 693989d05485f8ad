import { splitWordsOn } from '@shared/split-words';

/** Splits arguments as this system's shell would, expanding nothing. */
export function splitWords(line: string, platform: NodeJS.Platform = process.platform): string[] {
  return splitWordsOn(platform, line);
}
