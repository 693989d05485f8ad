// What works in a browser's tab, and in a sandboxed frame would throw or do nothing.

const NOTE_STYLE = `
  :host { all: initial }
  div { inset: 12px 12px auto; max-width: 440px; margin: 0 auto; padding: 9px 14px; border: 1px solid #6d717b;
    border-radius: 9px; background: #24272d; color: #e6e4df; box-shadow: 0 4px 18px #0004;
    font: 13px/1.45 'Recto Text', system-ui, sans-serif; white-space: pre-wrap; overflow-wrap: anywhere }`;

/** A page's address may change only after its `#`. Asked for another, it keeps the state and stays where it is. */
function keepHistoryOnPage(): void {
  for (const name of ['pushState', 'replaceState'] as const) {
    const change = History.prototype[name];
    History.prototype[name] = function onPage(state, unused, url): void {
      const hash = url === undefined || url === null ? location.hash : URL.parse(url, location.href)?.hash;
      change.call(
        this,
        state,
        unused,
        location.href.replace(/#.*|$/, () => hash ?? ''),
      );
    };
  }
}

/** A real dialog would stop the whole window. This note holds nothing up, and goes at the next click or Escape. */
function showAlertsInPage(): void {
  const element = document.createElement('recto-alert');
  const root = element.attachShadow({ mode: 'open' });
  root.appendChild(document.createElement('style')).textContent = NOTE_STYLE;
  const note = Object.assign(root.appendChild(document.createElement('div')), { popover: 'auto', role: 'alert' });
  window.alert = (message: unknown = ''): void => {
    note.textContent = String(message);
    if (!element.isConnected) document.documentElement.append(element);
    note.togglePopover(true);
  };
}

/** Such a form only closes its dialog, so it must not reach the listener that takes a submit for an answer. */
function letFormsCloseDialogs(): void {
  window.addEventListener('submit', (event) => {
    const own = Element.prototype.getAttribute.call(event.target, 'method');
    if (/^dialog$/i.test(event.submitter?.getAttribute('formmethod') ?? own ?? '')) event.stopImmediatePropagation();
  });
}

export function keepBrowserWays(): void {
  keepHistoryOnPage();
  showAlertsInPage();
  letFormsCloseDialogs();
}
