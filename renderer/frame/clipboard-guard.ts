/** Closes what the sandbox leaves open: after a click, any frame may write to the clipboard. */
export function guardClipboard(): void {
  const { apply } = Reflect;
  const { execCommand } = Document.prototype;
  // Matches "cut" and "copy" with no string method or RegExp, since a page can replace those to get past the check.
  const mayBeClipboard = (name: string): boolean =>
    name.length < 4 || (name.length === 4 && (name[0] === 'c' || name[0] === 'C'));
  Object.defineProperty(Document.prototype, 'execCommand', {
    value(this: Document, command: unknown, showUi?: boolean, value?: string): boolean {
      const name = `${command}`;
      return !mayBeClipboard(name) && apply(execCommand, this, [name, showUi, value]);
    },
    writable: false,
    configurable: false,
  });
  // The user's own copying and pasting still work; the page just cannot see or change it.
  const { stopImmediatePropagation } = Event.prototype;
  for (const type of ['copy', 'cut', 'paste'])
    window.addEventListener(type, (event) => apply(stopImmediatePropagation, event, []), true);
}
