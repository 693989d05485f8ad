import { glob, readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import SSHConfig, { LineType } from 'ssh-config';
import { expandHome } from '../../system/files/files';
import { decodeText } from '../../system/files/text-encoding';

function directivesIn(config: SSHConfig): { keyword: string; words: string[] }[] {
  return [...config].flatMap((line) => {
    if (line.type !== LineType.DIRECTIVE) return [];
    const words = typeof line.value === 'string' ? [line.value] : line.value.map(({ val }) => val);
    return [{ keyword: line.param.toLowerCase(), words }, ...('config' in line ? directivesIn(line.config) : [])];
  });
}

/** The names in the user's ssh config and the files that it includes, without patterns. They are only suggestions. */
export async function configuredHosts(folder: string = join(homedir(), '.ssh')): Promise<string[]> {
  const names = new Set<string>();
  const files = new Set([join(folder, 'config')]);
  for (const file of files) {
    const directives = await readFile(file)
      .then((bytes) => directivesIn(SSHConfig.parse(decodeText(bytes))))
      // ssh itself says what is wrong with it, on connecting.
      .catch(() => []);
    for (const { keyword, words } of directives) {
      if (keyword === 'host') for (const word of words) if (/^[^*?!]+$/.test(word)) names.add(word);
      if (keyword !== 'include') continue;
      for await (const path of glob(words.map((word) => resolve(folder, expandHome(word))))) files.add(path);
    }
  }
  return [...names];
}
