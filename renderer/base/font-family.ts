const GENERIC = /^(ui-)?monospace$/;

function namesIn(setting: string): string[] {
  return setting
    .split(',')
    .map((name) => name.trim().replace(/^(["'])(.*)\1$/, '$2'))
    .filter(Boolean);
}

function quoted(name: string): string {
  return GENERIC.test(name) ? name : JSON.stringify(name);
}

/** The setting as CSS. It is empty if the setting is. */
export function cssFontsOf(setting: string): string {
  return namesIn(setting).map(quoted).join(', ');
}

/** Why a terminal cannot use these fonts, if it cannot. A browser tells of a font only by how it draws. */
export function problemWithFonts(setting: string): string | undefined {
  const names = namesIn(setting);
  const context = names.length > 0 && document.createElement('canvas').getContext('2d');
  if (!context) return undefined;
  const widthIn = (fonts: string, text: string): number => {
    context.font = `40px ${fonts}`;
    return context.measureText(text).width;
  };
  const isInstalled = (name: string): boolean =>
    ['monospace', `"Inter Variable"`].some(
      (other) => widthIn(`${quoted(name)}, ${other}`, 'Wig1') !== widthIn(other, 'Wig1'),
    );
  const first = names.find(isInstalled);
  if (!first) return `No font called ${names.map((name) => `“${name}”`).join(' or ')} is installed.`;
  return widthIn(quoted(first), 'iiii') === widthIn(quoted(first), 'WWWW')
    ? undefined
    : `The letters of “${first}” are not all as wide, as a terminal needs.`;
}
