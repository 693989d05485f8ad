/** Mermaid takes plain colours, not the stylesheet's variables. `text` can be read on each of `series`. */
const LIGHT = {
  paper: '#ffffff',
  well: '#faf9f6',
  raised: '#f2f0eb',
  line: '#9a978e',
  text: '#25262a',
  note: '#fbefdc',
  series: ['#e8b873', '#8fb8e0', '#9ccb9a', '#e59f98', '#bfa8de', '#86cbc6', '#d9d17e', '#c2bfb6'],
};
const DARK: typeof LIGHT = {
  paper: '#17191d',
  well: '#1c1e23',
  raised: '#24272d',
  line: '#6d717b',
  text: '#e6e4df',
  note: '#3a3021',
  series: ['#875b1e', '#35628f', '#3b6d40', '#964842', '#6b5296', '#256c69', '#6b6522', '#5a5e67'],
};

/** Variables such as `pie1` to `pie12`, filled with the colours in order. */
function numbered(prefix: string, first: number, count: number, colors: string[]): object {
  return Object.fromEntries(
    Array.from({ length: count }, (_, at) => [`${prefix}${first + at}`, colors[at % colors.length]]),
  );
}

/** Left alone, Mermaid derives every series from the colour of a box, and with a grey one they cannot be told apart. */
export function themeVariables(darkMode: boolean): object {
  const { paper, well, raised, line, text, note, series } = darkMode ? DARK : LIGHT;
  const [amber, blue, green, red] = series;
  return {
    darkMode,
    background: paper,
    fontFamily: '"Recto Text", system-ui, sans-serif',
    fontSize: '14px',
    primaryColor: raised,
    primaryBorderColor: line,
    primaryTextColor: text,
    secondaryColor: raised,
    tertiaryColor: well,
    lineColor: line,
    edgeLabelBackground: paper,
    noteBkgColor: note,
    noteBorderColor: amber,
    noteTextColor: text,
    sequenceNumberColor: paper,
    rowOdd: paper,
    rowEven: well,
    ...numbered('pie', 1, 12, series),
    pieOpacity: '1',
    pieStrokeColor: paper,
    pieOuterStrokeColor: paper,
    pieTitleTextSize: '17px',
    ...numbered('cScale', 0, 12, series),
    ...numbered('cScaleLabel', 0, 12, [text]),
    ...numbered('git', 0, 8, series),
    ...numbered('gitBranchLabel', 0, 8, [text]),
    taskBkgColor: blue,
    activeTaskBkgColor: amber,
    doneTaskBkgColor: green,
    critBkgColor: red,
    taskBorderColor: blue,
    activeTaskBorderColor: amber,
    doneTaskBorderColor: green,
    critBorderColor: red,
    altSectionBkgColor: paper,
    gridColor: line,
    xyChart: { plotColorPalette: series.join(',') },
  };
}
