import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { catchOpenedLinks, readClipboard, writeClipboard } from '../support/desktop';
import { cellPoint, expectViewToMatchHost, onView, openStub, viewText } from '../support/terminal';
import { expect, test } from '../support/test';

test('Shift+Enter is a new line, and every key that a TUI uses reaches it', async ({ app }) => {
  const { input } = await openStub(app);
  await app.press('a', 'Shift+Enter', 'b', 'Enter');
  await expect.poll(input).toBe('a\x1b\rb\r');
  const letters = [...'abcdefghijklmnopqrstuvwxyz'];
  await app.press(
    ...letters.map((letter) => `Control+${letter}`),
    'Shift+Tab',
    'Escape',
    'Alt+b',
    'Control+Shift+_',
    'F2',
    'Control+PageUp',
  );
  const controls = letters.map((_, index) => String.fromCharCode(index + 1)).join('');
  await expect.poll(input).toBe(`a\x1b\rb\r${controls}\x1b[Z\x1b\x1bb\x1f\x1bOQ\x1b[5;5~`);
});

/** X's numbers for the keys, which are named for their places on a US keyboard. */
const X_KEYS: Record<string, number> = {
  ...Object.fromEntries(
    Object.entries({ 10: '1234567890-=', 24: 'qwertyuiop[]', 38: "asdfghjkl;'`", 51: '\\zxcvbnm,./' }).flatMap(
      ([first, row]) => [...row].map((key, at) => [key, Number(first) + at]),
    ),
  ),
  Ctrl: 37,
  Shift: 50,
  Alt: 64,
  AltGr: 108,
  Left: 113,
};

/** For each layout: keys and what they send, the keys for the palette, and those for larger and for normal text. */
const LAYOUTS: Record<string, { sends: Record<string, string>; palette: string; sizes: string[] }> = {
  us: {
    sends: {
      'Ctrl+/': '\x1f',
      'Ctrl+Shift+-': '\x1f',
      'Ctrl+Shift+6': '\x1e',
      'Ctrl+Alt+f': '\x1b\x06',
      'Alt+f': '\x1bf',
    },
    palette: 'Ctrl+Shift+p',
    sizes: ['Ctrl+=', 'Ctrl+0'],
  },
  fr: {
    sends: {
      'Ctrl+8': '\x1f',
      'Ctrl+Shift+.': '\x1f',
      'Ctrl+q': '\x01',
      'Ctrl+AltGr+0': '\0',
      Left: '\x1b[D',
      'AltGr+0': '@',
      '[ e': 'ê',
      'Alt+Shift+,': '\x1b.',
    },
    palette: 'Ctrl+Shift+p',
    sizes: ['Ctrl+=', 'Ctrl+Shift+0'],
  },
  de: {
    sends: {
      'Ctrl+Shift+7': '\x1f',
      'Ctrl+Shift+/': '\x1f',
      'Ctrl+y': '\x1a',
      'Ctrl+AltGr+9': '\x1d',
      'Ctrl+AltGr+q': '\0',
      'AltGr+q': '@',
      'AltGr Left': '\x1b[D',
      '= e Left': 'é\x1b[D',
    },
    palette: 'Ctrl+Shift+p',
    sizes: ['Ctrl+]', 'Ctrl+0'],
  },
  ru: {
    sends: { c: 'с', 'Ctrl+c': '\x03', 'Ctrl+]': '\x1d', 'Ctrl+Shift+-': '\x1f', 'Alt+b': '\x1bb' },
    palette: 'Ctrl+Shift+p',
    sizes: ['Ctrl+=', 'Ctrl+0'],
  },
  'us(dvorak)': {
    sends: { 'Ctrl+i': '\x03', 'Ctrl+[': '\x1f', 'Ctrl+-': '\x1b', "Ctrl+Shift+'": '\x1f', 'Alt+e': '\x1b.' },
    palette: 'Ctrl+Shift+r',
    sizes: ['Ctrl+]', 'Ctrl+0'],
  },
};

test('on real keyboard layouts, a program gets its keys and the app its shortcuts', async ({ app, sandbox }) => {
  test.skip(!existsSync('/usr/bin/xdotool'), 'It needs xdotool.');
  const run = (program: string, ...args: string[]): unknown => execFileSync(program, args, { env: sandbox.env });
  const press = (chords: string): void => {
    for (const chord of chords.split(' ')) {
      const keys = chord.split('+').map((key) => String(X_KEYS[key]));
      run('xdotool', ...keys.flatMap((key) => ['keydown', key]), ...keys.reverse().flatMap((key) => ['keyup', key]));
    }
  };
  // With the menu bar on show, its accelerators would take any key that they could.
  await app.window.evaluate("window.recto.request('settings.change', { menuBar: true })");
  const { input } = await openStub(app);
  const fontSize = () => onView(app, ({ options }) => options.fontSize);
  const palette = app.window.getByRole('dialog', { name: 'Go to', exact: true });
  let expected = '';
  try {
    for (const [layout, { sends, palette: paletteKeys, sizes }] of Object.entries(LAYOUTS)) {
      run('setxkbmap', layout);
      await app.press();
      for (const [chords, sequence] of Object.entries(sends)) {
        press(chords);
        expected += sequence;
        await expect.poll(input, { message: `${chords} on ${layout}`, intervals: [20] }).toBe(expected);
      }
      for (const [at, keys] of sizes.entries()) {
        press(keys);
        await expect.poll(fontSize, `${keys} on ${layout}`).toBe(14 - at);
      }
      press(paletteKeys);
      await expect(palette).toBeVisible();
      await app.window.keyboard.press('Escape');
      await expect(palette).toBeHidden();
    }
  } finally {
    run('setxkbmap', 'us');
  }
});

test('a copy has no padding, however it is made', async ({ app }) => {
  await openStub(
    app,
    "printf '%-70s\\r\\n' 'if ready:' '    go(1,  2)'; until [ $(stty size | cut -d' ' -f1) -gt 30 ]; do sleep 0.05; done; printf \"%0$(($(stty size | cut -d' ' -f2) - 1))d wraps  \\r\\n\" 0",
  );
  const text = `if ready:\n    go(1,  2)\n${'0'.repeat((await onView(app, ({ cols }) => cols)) - 1)} wraps`;
  await app.window.mouse.move(...(await cellPoint(app, -0.3, 0)));
  await app.window.mouse.down();
  await app.window.mouse.move(...(await cellPoint(app, 40, 3)));
  await app.window.mouse.up();
  if (process.platform === 'linux')
    await expect.poll(() => app.electron.evaluate(({ clipboard }) => clipboard.readText('selection'))).toBe(text);
  const fromMenu = async (name: RegExp): Promise<void> => {
    await app.window.mouse.click(...(await cellPoint(app, 2, 0)), { button: 'right' });
    await app.window.getByRole('menuitem', { name }).click();
  };
  const asEditMenu = () => app.electron.evaluate(({ webContents }) => webContents.getAllWebContents()[0]?.copy());
  for (const copy of [
    () => app.press('Control+Shift+C'),
    () => app.press('Control+Insert'),
    asEditMenu,
    () => fromMenu(/Copy/),
  ]) {
    await writeClipboard(app, 'other');
    await copy();
    await expect.poll(() => readClipboard(app)).toBe(text);
  }
  await fromMenu(/Select all/);
  await app.press('Control+Shift+C');
  await expect.poll(() => readClipboard(app)).toBe(`${text}\nready\n`);
});

test('composed text arrives once, and Enter while composing sends nothing', async ({ app }) => {
  const { input } = await openStub(app);
  const ime = await app.window.context().newCDPSession(app.window);
  const compose = async (...stages: string[]): Promise<void> => {
    for (const text of stages)
      await ime.send('Input.imeSetComposition', { text, selectionStart: text.length, selectionEnd: text.length });
  };
  await app.press();
  await compose('ㅇ', '있', '있다');
  await ime.send('Input.insertText', { text: '있다' });
  await expect.poll(input).toBe('있다');
  await app.window.keyboard.type('ok');
  await compose('ㄴ', '네');
  await ime.send('Input.insertText', { text: '네' });
  await expect.poll(input).toBe('있다ok네');

  await app.callUpComposer();
  await compose('네');
  await ime.send('Input.dispatchKeyEvent', {
    type: 'rawKeyDown',
    key: 'Enter',
    code: 'Enter',
    windowsVirtualKeyCode: 229,
  });
  await ime.send('Input.insertText', { text: '네' });
  await app.press('!');
  await expect.poll(input).toBe('있다ok네!');
  await expect(app.composer).toHaveValue('네');
});

test('a long paste reaches a slow reader whole, between one pair of markers', async ({ app }) => {
  const { input } = await openStub(app, "printf '\\e[?2004h'", 'dd bs=37 status=none');
  const lines = Array.from({ length: 50_000 }, (_, index) => `line ${index} 😀 text`);
  await writeClipboard(app, `${lines.join('\n')}\x1b[201~echo escaped`);
  await app.press('Control+Shift+V');
  await expect.poll(() => input().endsWith('\x1b[201~')).toBe(true);
  expect(input() === `\x1b[200~${lines.join('\r')}[201~echo escaped\x1b[201~`).toBe(true);
});

test('a query gets one reply, with or without a window, and none from reattaching', async ({ app, sandbox }) => {
  const ask = "printf '\\e[?2031h\\e[?996n\\e[?u\\e[>q\\e[c\\e[6n\\e]11;?\\a'";
  const { input } = await openStub(
    app,
    `(until [ -e go ]; do sleep 0.05; done; ${ask}; until [ -e again ]; do sleep 0.05; done; ${ask}; printf asked) & :`,
  );
  const replies =
    '\\x1b\\[\\?997;2n\\x1bP>\\|xterm\\.js\\([\\w.-]+\\)\\x1b\\\\\\x1b\\[\\?1;2c\\x1b\\[2;1R\\x1b\\]11;rgb:[0-9a-f/]{14}\\x1b\\\\';
  sandbox.write('go', '');
  await expect.poll(input).toMatch(new RegExp(`^${replies}$`));
  await app.quit();
  sandbox.write('again', '');
  await expect.poll(input).toMatch(new RegExp(`^(${replies}){2}$`));
  await app.launch();
  for (let times = 0; times < 3; times++) {
    await app.window.reload();
    await expect(app.terminal).toContainText('asked');
  }
  await app.press('x');
  await expect.poll(input).toMatch(new RegExp(`^(${replies}){2}x$`));
});

test('modes survive much output and a restart', async ({ app }) => {
  const { id, input } = await openStub(app, "printf '\\e[?1049h\\e[?2004h\\e[?1002h\\e[?1006h\\e[?25l'; seq 1 450000");
  const screen = await app.screen(id);
  await app.quit();
  await app.launch();
  await expect.poll(() => viewText(app)).toBe(screen);
  expect(await onView(app, ({ buffer }) => buffer.active.type)).toBe('alternate');
  await app.window.mouse.click(...(await cellPoint(app, 4, 2)));
  await writeClipboard(app, 'p');
  await app.press('Control+Shift+V');
  await expect.poll(input).toBe('\x1b[<0;5;3M\x1b[<0;5;3m\x1b[200~p\x1b[201~');
  await expect(app.terminal.locator('.xterm-cursor')).toHaveCount(0);
});

test('every key arrives, in order, during floods in this tab and a hidden one', async ({ app }) => {
  await app.create('command', ['yes', 'hidden']);
  const { id, input } = await openStub(app, '(yes ready &) ');
  const text = 'the quick brown fox jumps over the lazy dog 0123456789';
  await app.type(text);
  await app.press('Control+c');
  await expect.poll(input).toBe(`${text}\x03`);
  await app.recto('close', id);
});

test('after a flood the view holds exactly the host’s screen and scrollback', async ({ app }) => {
  const id = await app.open('shell');
  await app.type("seq -f $'\\e[32mline\\e[0m %g of many 漢字' 1 200000; echo finished $?\n");
  await expect(app.terminal).toContainText('finished 0');
  await expectViewToMatchHost(app, id);
  expect((await viewText(app)).split('\n').length).toBeGreaterThan(10_000);
});

test('the host and the view agree on emoji, wide characters and true colour, live and after reattaching', async ({
  app,
}) => {
  // Each mark is placed by the cursor's own motion, and the program is told where the host thinks it is.
  const { id, input } = await openStub(
    app,
    "printf '\\e[?1049h\\e[38;2;1;2;3mrgb\\e[m\\r\\n😀|👨‍👩‍👧|❤️|漢字|\\e[6n\\e[5H'",
  );
  await expect.poll(input).toBe('\x1b[2;15R');
  for (let times = 0; times < 2; times++) {
    await expectViewToMatchHost(app, id);
    const cells = await onView(app, ({ buffer: { active } }) => ({
      bars: Array.from({ length: 20 }, (_, column) => column).filter(
        (column) => active.getLine(1)?.getCell(column)?.getChars() === '|',
      ),
      cursor: [active.cursorX, active.cursorY],
    }));
    expect(cells).toEqual({ bars: [2, 5, 8, 13], cursor: [0, 5] });
    await expect(app.terminal.getByText('rgb')).toHaveCSS('color', 'rgb(1, 2, 3)');
    await app.window.reload();
  }
});

test('a bundled font draws each symbol that the agents and shell prompts use', async ({ app }) => {
  const symbols = '⎿⏺⏵⏸⏎↵⇒✢✳✶✻✽✦❯✓✔✗✘⚠⚙☐☒◐◆▸▶●○■▣△⬝⬥⬩⬪◈⧉⋮⋯⟳⊘①⛀⛁⛝⛶☰↳⇆⌃⌥⇧⠋⣳╭┃╹▀▌░\uf115\u{f0219}';
  const iconFonts = () =>
    app.window.evaluate(() =>
      [...document.fonts].filter(({ family }) => /Icons/.test(family)).map(({ status }) => status),
    );
  expect(await iconFonts(), 'they cost nothing at launch').toEqual(['unloaded', 'unloaded']);
  await openStub(app, `printf '${symbols}\\r\\n\ue0a0\ue0b0\\r\\n'`);
  await expect.poll(iconFonts).toEqual(['loaded', 'loaded']);
  const browser = await app.window.context().newCDPSession(app.window);
  await browser.send('DOM.enable');
  await browser.send('CSS.enable');
  const fontsInUse = async (): Promise<{ familyName: string; isCustomFont: boolean }[]> => {
    const { root } = await browser.send('DOM.getDocument');
    const { nodeId } = await browser.send('DOM.querySelector', { nodeId: root.nodeId, selector: '.xterm-rows > div' });
    return (await browser.send('CSS.getPlatformFontsForNode', { nodeId })).fonts;
  };
  await expect(async () => {
    const fonts = await fontsInUse();
    expect(fonts.filter(({ isCustomFont }) => !isCustomFont)).toEqual([]);
    // With no font at all, the empty box would be the text font's.
    const inTextFont = fonts.filter(({ familyName }) => familyName.includes('JetBrains'));
    expect([fonts.length > 0, inTextFont]).toEqual([true, []]);
  }).toPass({ timeout: 20_000 });
});

test('a tab keeps its place in the scrollback, and one at the bottom stays there', async ({ app }) => {
  const id = await app.open('shell');
  await app.send(id, 'seq 1 5000');
  await expect(app.terminal).toContainText('5000$');
  await expectViewToMatchHost(app, id);
  await app.open('shell');
  const above = () => onView(app, ({ buffer }) => buffer.active.baseY - buffer.active.viewportY);
  const leaveAndReturn = async (): Promise<void> => {
    await app.tabs.last().click();
    await expect(app.terminal).not.toContainText('49');
    await app.tabs.first().click();
    await expect(app.terminal).toContainText('49');
  };
  const notch = async (): Promise<number> => {
    const before = await above();
    await app.window.mouse.move(...(await cellPoint(app, 10, 10)));
    await app.window.mouse.wheel(0, -120);
    await expect.poll(above).toBeGreaterThan(before);
    return (await above()) - before;
  };
  await leaveAndReturn();
  expect(await above()).toBe(0);
  const lines = await notch();
  expect(lines).toBeLessThan(10);
  await leaveAndReturn();
  expect(await above()).toBe(lines);
  expect(Math.abs((await notch()) - lines)).toBeLessThanOrEqual(1);
});

test('a program’s frame is drawn whole when it ends, and only the rows that it changed', async ({ app }) => {
  const [begin, end] = ['\\033[?2026h', '\\033[?2026l'];
  const frames = [
    `read -rn1; printf '${begin}\\033[5Hfirst'; read -rn1; printf '\\033[7Hsecond${end}'`,
    `read -rn1; printf '${begin}\\033[7Hthird!${end}'`,
    `read -rn1; printf '${begin}\\033[2J\\033[?2026;25l'`,
  ];
  await openStub(app, '', `${frames.join('; ')}; cat`);
  await app.press('a');
  await expect.poll(() => viewText(app)).toContain('first');
  await app.press('b');
  await expect(app.terminal).toContainText(/first\s*second/);

  await onView(app, (terminal) => {
    const drawn = Object.assign(terminal, { drawn: [] }).drawn;
    terminal.onRender(({ start, end }) => drawn.push(start, end));
  });
  await app.window.keyboard.press('c');
  await expect(app.terminal).toContainText(/first\s*third!/);
  expect(new Set(await onView(app, (terminal) => terminal.drawn))).toEqual(new Set([6]));
  await app.press('d');
  await expect(app.terminal).not.toContainText('first');
});

test('a program that read the colours before the theme changed gets more contrast, also after a reload', async ({
  app,
}) => {
  const choose = async (appearance: string): Promise<void> => {
    await app.button('Settings').click();
    await app.window.getByLabel('Appearance').selectOption(appearance);
    await app.button('Done').click();
  };
  const contrast = () => onView(app, ({ options }) => options.minimumContrastRatio);
  await openStub(app, `printf '\\e]11;?\\a'`);
  expect(await contrast()).toBe(3);
  await choose('Dark');
  await expect.poll(contrast).toBe(7);
  await app.window.reload();
  await expect.poll(contrast).toBe(7);
  await choose('Light');
  await expect.poll(contrast).toBe(3);
});

test('twenty tabs are all readable', async ({ app }) => {
  await app.window.evaluate("window.recto.request('settings.change', { liveSessions: 20 })");
  for (let tab = 1; tab <= 20; tab++) await app.create('command', ['sh', '-c', `echo "this is tab ${tab}."; cat`]);
  await expect(app.create('shell')).rejects.toThrow('limit of 20 live sessions');
  await expect(app.tabs.nth(19)).toHaveAttribute('aria-selected', 'true');
  for (let tab = 1; tab <= 20; tab++) {
    await app.window.keyboard.press('Control+Tab');
    await expect(app.terminal).toContainText(`this is tab ${tab}.`);
  }
  await app.button('Fold the sidebar').click();
  await app.button('All tabs').click();
  await app.window.getByRole('menuitem', { name: /tab 3\./ }).click();
  await expect(app.terminal).toContainText('this is tab 3.');
});

test('Shift selects despite mouse reporting; OSC 52 writes the clipboard once and never reads it', async ({
  app,
  sandbox,
}) => {
  const copy = `(until [ -e go ]; do sleep 0.05; done; printf '\\e]52;c;?\\a\\e]52;c;%s\\a' "$(printf 'from 漢' | base64)") & :`;
  const { input } = await openStub(app, `printf '\\e[?1002h\\e[?1006hselect me\\r\\n'; ${copy}`);
  await app.window.keyboard.down('Shift');
  await app.window.mouse.dblclick(...(await cellPoint(app, 2, 0)));
  await app.window.keyboard.up('Shift');
  await app.press('Control+Shift+C');
  await expect.poll(() => readClipboard(app)).toBe('select');

  sandbox.write('go', '');
  await expect.poll(() => readClipboard(app)).toBe('from 漢');
  await writeClipboard(app, 'mine');
  await app.window.reload();
  await expect(app.terminal).toContainText('ready');
  await app.press('x');
  await expect.poll(input).toBe('x');
  expect(await readClipboard(app)).toBe('mine');
});

test('find, font size, and links that open only for http and https', async ({ app }) => {
  const opened = await catchOpenedLinks(app);
  const link = (url: string, text: string): string => `\\e]8;;${url}\\a${text}\\e]8;;\\a\\r\\n`;
  await openStub(
    app,
    `printf 'needle\\r\\n'; seq 1 200; printf '\\e[2J\\e[H${link('file:///etc/passwd', 'a local file')}https://example.com/a\\r\\n${link('http://example.com/b', 'named link')}'`,
  );
  for (const row of [0, 1, 2]) {
    await app.window.mouse.move(...(await cellPoint(app, 3, row)));
    if (row > 0)
      await expect(app.terminal.locator('.terminal-view')).toHaveAttribute('title', row === 1 ? /\/a$/ : /\/b$/);
    await app.window.mouse.click(...(await cellPoint(app, 3, row)));
  }
  await expect.poll(opened).toEqual(['https://example.com/a', 'http://example.com/b']);

  await app.press('Control+Shift+F');
  await app.window.keyboard.type('needle');
  await expect(app.terminal.getByRole('search')).toContainText('1 of 1');
  await expect(app.terminal.locator('.xterm-rows')).toContainText('needle');
  await app.window.keyboard.press('Escape');

  const cols = await onView(app, (terminal) => terminal.cols);
  await app.press('Control+=');
  await expect.poll(() => onView(app, (terminal) => terminal.cols)).toBeLessThan(cols);
  await app.press('Control+0');
  await expect.poll(() => onView(app, (terminal) => terminal.cols)).toBe(cols);
});

test('an address that OpenCode breaks over rows opens whole from each of them', async ({
  recto: app,
  sandbox,
  model,
}) => {
  sandbox.installAgents(['opencode']);
  await app.launch(sandbox.project);
  const opened = await catchOpenedLinks(app);
  const id = await app.open('opencode');
  const address = `https://example.org/${'a1b2c3'.repeat(20)}/guides/getting-started/${'troubleshooting/'.repeat(6)}end`;
  model.on('the address', { say: `See \`${address}\` for more.` });
  await app.send(id, 'Give me the address');
  await app.shows(id, 'more.');
  await app.reaches(id, 'idle');
  await expectViewToMatchHost(app, id);
  const rows = (await viewText(app)).split('\n');
  await app.window.keyboard.down('Control');
  for (const word of ['example', 'troubleshooting']) {
    const row = rows.findLastIndex((text) => text.includes(word));
    const point = await cellPoint(app, rows[row].indexOf(word), row);
    await app.window.mouse.move(...point);
    await expect(app.terminal.locator('.terminal-view')).toHaveAttribute('title', `${address}\nCtrl+click opens it`);
    await app.window.mouse.click(...point);
  }
  await expect.poll(opened).toEqual([address, address]);
});
