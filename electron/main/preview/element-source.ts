import { SourceMap, type SourceMapPayload } from 'node:module';
import { isLoopback } from '@shared/preview';
import type { WebContents } from 'electron';
import { z } from 'zod';
import sourceScript from '../../../renderer/frame/preview/source.ts?bundle=iife';
import { inTime } from './contained-view';

/** A comment is of use without it, so it is not waited for long. */
const WAIT_MS = 1500;
const Origin = z.object({
  file: z.string().max(2000),
  line: z.int().positive().optional(),
  column: z.int().positive().optional(),
});

const Mapped = z.object({ originalSource: z.string().max(2000), originalLine: z.int().min(0) });

type Source = { file?: string; line?: number };

/** From the root that the server serves, or whole where the server names a file outside that. */
function fileAt(url: URL): string {
  const path = decodeURIComponent(url.pathname);
  return url.protocol === 'file:' ? path : path.replace(/^\/(@fs(?=\/)|\([\w-]+\)\/(\.\/)?)?/, '');
}

/** Follows a place in a served script back through its source map. Without one, the file is all that is known. */
async function mappedBack(contents: WebContents, script: URL, line: number, column: number): Promise<Source> {
  const read = async (url: URL): Promise<string> => {
    if (url.protocol === 'data:') return (await fetch(url)).text();
    const isOwn = isLoopback(url.href) && url.origin === new URL(contents.getURL()).origin;
    return isOwn ? (await contents.session.fetch(url.href, { redirect: 'error' })).text() : '';
  };
  const code = await read(script);
  const [, address] =
    /^sourceMappingURL=(\S+)/.exec(code.slice(Math.max(0, code.lastIndexOf('sourceMappingURL=')))) ?? [];
  const map = address ? new SourceMap(JSON.parse(await read(new URL(address, script))) as SourceMapPayload) : undefined;
  const entry = Mapped.safeParse(map?.findEntry(line - 1, column - 1)).data;
  return entry
    ? { file: fileAt(new URL(entry.originalSource, script)), line: entry.originalLine + 1 }
    : { file: fileAt(script) };
}

/** Where an element was written, if the development build says. It never rejects. */
export function sourceOf(contents: WebContents, selector: string): Promise<Source> {
  const find = async (): Promise<Source> => {
    const code = `(() => { ${sourceScript}\nreturn recto(${JSON.stringify(selector)}); })()`;
    const { file, line, column } = Origin.parse(await contents.executeJavaScript(code));
    return !line || !column ? { file, line } : mappedBack(contents, new URL(file), line, column);
  };
  return inTime(find(), WAIT_MS).catch(() => ({}));
}
