import { libraryAt, libraryPath } from '@shared/page-libraries';
import { findAll } from './dom';

/** The part of Trusted Types that is used here. TypeScript's DOM library has none of it. */
declare const trustedTypes: {
  createPolicy(name: string, rules: Record<string, (text: string, type: string, sink: string) => string | null>): void;
};

/** A new document would start without our listeners and guards, so a page keeps the one it was given. */
export function guardDocument(): void {
  refuseScriptAddresses();
  replaceWriting();
  // Lets a page with a stray frame still be read. One that hides a frame from this is stopped by the main process.
  new MutationObserver(() => {
    for (const frame of findAll('iframe, frame, object, embed')) frame.remove();
  }).observe(document, { childList: true, subtree: true });
}

/**
 * With a `javascript:` address, a frame inside the page would run a script without any load that main can see. A
 * content security policy cannot refuse those and allow inline scripts; Trusted Types can.
 */
function refuseScriptAddresses(): void {
  trustedTypes.createPolicy('default', {
    createHTML: (text) => text,
    // The only hook that sees the address of a script which another script adds.
    createScriptURL(address) {
      const library = libraryAt(address);
      return library ? libraryPath(library.file) : address;
    },
    createScript: (text, _type, sink) => (sink === 'Location href' ? null : text),
  });
}

/** `document.open()` erases every listener, and the real `write` calls it whenever the parser is not waiting. */
function replaceWriting(): void {
  const methods = {
    open(): never {
      throw new Error('A page cannot replace itself with document.open()');
    },
    write: (...parts: unknown[]): void => write(parts.join('')),
    writeln: (...parts: unknown[]): void => write(`${parts.join('')}\n`),
  };
  for (const [name, value] of Object.entries(methods))
    Object.defineProperty(Document.prototype, name, { value, writable: false, configurable: false });
}

const written = new Map<Element, string>();

/** Puts the markup after the running script once that has ended, since one tag may take several calls. */
function write(markup: string): void {
  const script = document.currentScript;
  if (!script) throw new Error('In a page, document.write() works only at the top level of a script');
  if (!written.has(script)) queueMicrotask(() => insertWritten(script));
  written.set(script, (written.get(script) ?? '') + markup);
}

function insertWritten(script: Element): void {
  const range = new Range();
  range.selectNodeContents(script.parentElement ?? script);
  const content = range.createContextualFragment(written.get(script) ?? '');
  written.delete(script);
  // Until the parser has begun the body there is nowhere to show it.
  if (document.body) script.after(content);
  else window.addEventListener('DOMContentLoaded', () => document.body.prepend(content));
}
