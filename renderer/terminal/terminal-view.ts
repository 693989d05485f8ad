import '@xterm/xterm/css/xterm.css';
import type { Settings } from '@shared/settings';
import { boundOutput } from '@shared/terminal-bounds';
import { emulationOptions } from '@shared/terminal-options';
import { UnicodeGraphemesAddon } from '@xterm/addon-unicode-graphemes';
import { type ITerminalOptions, Terminal } from '@xterm/xterm';
import { bridge } from '../base/bridge';
import { roundCellWidth, sizeThatFits } from './cell-size';
import { leastContrast } from './contrast';
import { leavePaddingOutOfCopies } from './copying';
import { terminalFonts } from './fonts';
import { drawOnlyChangedRows } from './frames';
import { chooseRenderer, releaseGpu } from './gpu-renderer';
import { handleInput } from './input';
import { handleKeys } from './keys';
import { handleLinks } from './links';
import { silenceQueries } from './silence-queries';
import { TerminalStream } from './terminal-stream';
import { terminalTheme } from './theme';

function changingOptions({ fontFamily, fontSize, optionIsMeta }: Settings): ITerminalOptions {
  return { fontFamily: terminalFonts(fontFamily), fontSize, macOptionIsMeta: optionIsMeta, theme: terminalTheme() };
}

/** One visible terminal. It lives as long as the PTY host's, so a tab keeps its scroll position and selection while hidden. */
export class TerminalView {
  readonly terminal: Terminal;
  private readonly element = document.createElement('div');
  private readonly stream: TerminalStream;
  private readonly resizes = new ResizeObserver(() => this.requestSize());

  constructor(terminalId: string, settings: Settings) {
    this.terminal = new Terminal({
      ...emulationOptions(bridge.platform),
      ...changingOptions(settings),
      minimumContrastRatio: leastContrast(false),
      scrollback: settings.scrollbackLines,
      // Lets macOS users select while a program has the mouse, as Shift does elsewhere.
      macOptionClickForcesSelection: true,
    });
    this.element.className = 'terminal-view';
    // Reachable from the developer tools, the tests and the benchmarks.
    Object.assign(this.element, { terminal: this.terminal });
    this.terminal.loadAddon(new UnicodeGraphemesAddon());
    // The PTY host meets the same fault, and then sends a snapshot.
    boundOutput(this.terminal, console.error);
    silenceQueries(this.terminal);
    drawOnlyChangedRows(this.terminal);
    handleKeys(this.terminal, terminalId);
    handleInput(this.terminal, this.element, terminalId);
    handleLinks(this.terminal, this.element, terminalId);
    this.stream = new TerminalStream(this.terminal, terminalId);
  }

  show(container: HTMLElement): void {
    container.append(this.element);
    if (!this.terminal.element) this.open();
    this.requestSize();
    this.stream.send({ type: 'visible', visible: true });
    // This box also changes on a screen of another scale, where a cell is rounded to another width.
    this.resizes.observe(this.element, { box: 'device-pixel-content-box' });
    void chooseRenderer(this.terminal);
  }

  hide(): void {
    this.resizes.disconnect();
    this.stream.send({ type: 'visible', visible: false });
    this.terminal.blur();
    this.element.remove();
  }

  restyle(settings: Settings): void {
    Object.assign(this.terminal.options, changingOptions(settings));
    this.requestSize();
  }

  dispose(): void {
    this.hide();
    this.stream.close();
    releaseGpu(this.terminal);
    this.terminal.dispose();
  }

  private open(): void {
    this.terminal.open(this.element);
    roundCellWidth(this.terminal);
    leavePaddingOutOfCopies(this.terminal);
  }

  private requestSize(): void {
    const size = sizeThatFits(this.terminal, this.element);
    if (size) this.stream.send({ type: 'resize', ...size });
  }
}
