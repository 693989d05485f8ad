import '@xterm/xterm/css/xterm.css';
import type { Settings } from '@shared/settings';
import { boundOutput } from '@shared/terminal-bounds';
import { FitAddon } from '@xterm/addon-fit';
import { UnicodeGraphemesAddon } from '@xterm/addon-unicode-graphemes';
import { Terminal } from '@xterm/xterm';
import { TERMINAL_FONTS } from './fonts';
import { drawWithGpu, releaseGpu } from './gpu-renderer';
import { handleInput } from './input';
import { handleLinks } from './links';
import { silenceQueries } from './silence-queries';
import { TerminalStream } from './terminal-stream';
import { colorOptions } from './theme';

/** One visible terminal. It lives as long as the host's, so a tab keeps its scroll position and selection while hidden. */
export class TerminalView {
  readonly terminal: Terminal;
  private readonly element = document.createElement('div');
  private readonly fit = new FitAddon();
  private readonly stream: TerminalStream;
  private readonly resizes = new ResizeObserver(() => this.askForSize());

  constructor(terminalId: string, settings: Settings) {
    this.terminal = new Terminal({
      allowProposedApi: true,
      fontFamily: TERMINAL_FONTS,
      fontSize: settings.fontSize,
      scrollback: settings.scrollbackLines,
      ...colorOptions(),
      // Lets macOS users select while a program has the mouse, as Shift does elsewhere.
      macOptionClickForcesSelection: true,
    });
    this.element.className = 'terminal-view';
    // Reachable from the developer tools, the tests and the benchmarks.
    Object.assign(this.element, { terminal: this.terminal });
    this.terminal.loadAddon(this.fit);
    this.terminal.loadAddon(new UnicodeGraphemesAddon());
    // The host meets the same fault, and then sends a snapshot.
    boundOutput(this.terminal, console.error);
    silenceQueries(this.terminal);
    handleInput(this.terminal, this.element);
    handleLinks(this.terminal, this.element);
    this.stream = new TerminalStream(this.terminal, terminalId);
  }

  show(container: HTMLElement): void {
    container.append(this.element);
    if (!this.terminal.element) this.terminal.open(this.element);
    this.askForSize();
    this.stream.send({ type: 'visible', visible: true });
    this.resizes.observe(this.element);
    void drawWithGpu(this.terminal, () => this.askForSize());
  }

  hide(): void {
    this.resizes.disconnect();
    this.stream.send({ type: 'visible', visible: false });
    this.terminal.blur();
    this.element.remove();
  }

  restyle({ fontSize }: Settings): void {
    Object.assign(this.terminal.options, { fontSize, ...colorOptions() });
    this.askForSize();
  }

  /** xterm remembers how wide each character is, and forgets only when the font setting changes. */
  remeasure(): void {
    for (const fontFamily of [`${TERMINAL_FONTS} `, TERMINAL_FONTS]) this.terminal.options.fontFamily = fontFamily;
  }

  dispose(): void {
    this.hide();
    this.stream.close();
    releaseGpu(this.terminal);
    this.terminal.dispose();
  }

  private askForSize(): void {
    const size = this.element.clientWidth > 0 ? this.fit.proposeDimensions() : undefined;
    if (size?.cols && size.rows) this.stream.send({ type: 'resize', ...size });
  }
}
