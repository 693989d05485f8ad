import '@fontsource-variable/jetbrains-mono/wght.css';
import '@fontsource-variable/jetbrains-mono/wght-italic.css';
import './symbols.css';
import { cssFontsOf, problemWithFonts } from '../base/font-family';

const BUNDLED = `'JetBrains Mono Variable', 'Recto Lines', 'Recto Symbols', 'Recto More Symbols', 'Recto Icons'`;
let loads = 0;

/**
 * xterm keeps each character's width and picture for as long as any terminal has the same list of fonts. So the
 * list ends in a name that changes when a font has loaded, or a symbol would stay as it was drawn without it.
 */
export function terminalFonts(setting: string): string {
  const own = problemWithFonts(setting) ? '' : cssFontsOf(setting);
  return `${own && `${own}, `}${BUNDLED}, Menlo, Consolas, 'DejaVu Sans Mono', monospace, 'Load ${loads}'`;
}

export function onTerminalFontLoaded(listener: () => void): void {
  document.fonts.addEventListener('loadingdone', ({ fontfaces }) => {
    if (!fontfaces.some(({ family }) => BUNDLED.includes(family))) return;
    loads++;
    listener();
  });
}

/** The others load when a character first needs them. */
export async function loadTerminalFonts(): Promise<void> {
  await document.fonts.load(`13px 'JetBrains Mono Variable'`);
}
