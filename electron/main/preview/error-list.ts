import { LIMITS } from '@shared/limits';
import type { PreviewError } from '@shared/page';

/** Room for addresses that are much longer than what is left of them. */
const READ_CHARACTERS = 20_000;

/** An address's query, fragment or password may hold a token. A stack's line and column after it are kept. */
function withoutSecrets(word: string): string {
  const [, address] = /^([^/]*\/[^?#]*)[?#]./s.exec(word) ?? [];
  const ending = /(:\d{1,7}:\d{1,7})?\)?$/.exec(word)?.[0];
  return (address ? address + ending : word).replace(/:\/\/[^/]*@/, '://');
}

/** A preview's errors since the last answer. One that repeats is counted, and those past the limit are only counted. */
export class ErrorList {
  private readonly kept = new Map<string, PreviewError>();
  private more = 0;

  get all(): PreviewError[] {
    const rest: PreviewError[] =
      this.more > 0 ? [{ kind: 'console', text: 'Other errors, which are left out', url: '', count: this.more }] : [];
    return [...this.kept.values(), ...rest];
  }

  add(kind: PreviewError['kind'], words: string, address: string): void {
    // Chromium's own errors quote whole addresses. A query also differs with each hot reload.
    const [text = '', url = ''] = [words, address].map((each) =>
      each
        .slice(0, READ_CHARACTERS)
        .replace(/[^\s'"`<>]+/g, withoutSecrets)
        .slice(0, LIMITS.previewErrorCharacters)
        .toWellFormed(),
    );
    const key = `${url} ${text}`;
    const count = (this.kept.get(key)?.count ?? 0) + 1;
    if (count > 1 || this.kept.size < LIMITS.previewErrors) this.kept.set(key, { kind, text, url, count });
    else this.more++;
  }

  clear(): void {
    this.kept.clear();
    this.more = 0;
  }
}
