import '@fontsource-variable/jetbrains-mono/wght.css';
import '@fontsource-variable/jetbrains-mono/wght-italic.css';
import './symbols.css';

export const TERMINAL_FONTS = `'JetBrains Mono Variable', 'Recto Symbols', Menlo, Consolas, 'DejaVu Sans Mono', monospace`;

export async function loadTerminalFonts(): Promise<void> {
  await Promise.all([
    document.fonts.load(`13px 'JetBrains Mono Variable'`),
    document.fonts.load(`13px 'Recto Symbols'`, '⏵⠿'),
  ]);
}
