import { LIMITS } from '@shared/limits';
import type { PreviewError } from '@shared/page';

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
    // A query may hold a token, and differs with each hot reload.
    const [text = '', url = ''] = [words, address.replace(/[?#].*$/s, '')].map((each) =>
      each.slice(0, LIMITS.previewErrorCharacters).toWellFormed(),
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
