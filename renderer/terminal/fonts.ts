import '@fontsource-variable/jetbrains-mono/wght.css';
import '@fontsource-variable/jetbrains-mono/wght-italic.css';
import './symbols.css';

const BUNDLED = `'JetBrains Mono Variable', 'Recto Lines', 'Recto Symbols', 'Recto More Symbols'`;
export const TERMINAL_FONTS = `${BUNDLED}, Menlo, Consolas, 'DejaVu Sans Mono', monospace`;

/** The others load when a character first needs them. */
export async function loadTerminalFonts(): Promise<void> {
  await document.fonts.load(`13px 'JetBrains Mono Variable'`);
}
