/** A number, with what may stand before and after it: `~$1,200.50`, `−3 %`, `900 ms`, `1e-5`. */
const QUANTITY = /^[~≈<>≤≥ ]*([-+−(]?)\p{Sc}? ?([-−]?)(\d[\d.,' \u00a0\u202f]*|\.\d+)(e[-+]?\d+)?(\D*)$/iu;
/** In a column that holds one of these, the comma is the decimal mark: `1,5`, `0,125`, `1.200,50`. */
const DECIMAL_COMMA = /,(\d{1,2}|\d{4,})(?![\d,.])|(?<![\d,.])0,\d|\d\.\d{3},/;
/** In a column that holds one of these, `1.10` is a version too, and comes after `1.9`. */
const VERSION = /^\d+\.\d{1,2}\.\d/;
const NUMBERED_DATE = /^(\d\d?)([./])(\d\d?)\2(\d{4})$/;
const NAMED_DATE = /^(\d\d? )?(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.? (\d\d?,? )?\d{4}$/i;
const NO_VALUE = /^([-–—?]|n\/?a|null|nan)?$/i;

/** So that 900 ms comes before 1.2 s, and 800 KB before 2 MB. */
const SCALES = new Map(
  Object.entries({
    ns: 1e-9,
    'µs μs us': 1e-6,
    ms: 1e-3,
    'min mins minute minutes': 60,
    'h hr hrs hour hours': 3600,
    'd day days': 86_400,
    'w wk week weeks': 604_800,
    'k K kB KB KiB': 1e3,
    'M MB MiB': 1e6,
    'G GB GiB bn': 1e9,
    'T TB TiB': 1e12,
  }).flatMap(([units, scale]) => units.split(' ').map((unit) => [unit, scale])),
);

const collator = new Intl.Collator(undefined, { numeric: true });

function amountOf(text: string, hasDecimalComma: boolean): number {
  const [, sign = '', innerSign = '', digits, exponent = '', rest = ''] = QUANTITY.exec(text) ?? [];
  if (!digits) return Number.NaN;
  const plain = hasDecimalComma ? digits.replace(/[^\d,]/g, '').replace(',', '.') : digits.replace(/[^\d.]/g, '');
  const scale = SCALES.get(/^\p{L}*/u.exec(rest)?.[0] ?? '') ?? 1;
  return Number(plain + exponent) * scale * (/[-−(]/.test(sign + innerSign) ? -1 : 1);
}

/** Dates as `2027-01-04` need none of this: they sort as words. */
function timeOf(text: string, isDayFirst: boolean): number | undefined {
  const [, first, mark, second, year] = NUMBERED_DATE.exec(text) ?? [];
  if (!year) return NAMED_DATE.test(text) ? Date.parse(text) : undefined;
  const [day, month] = isDayFirst || mark === '.' ? [first, second] : [second, first];
  return Date.UTC(Number(year), Number(month) - 1, Number(day));
}

/** The indexes of a column's cells, in sorted order. Amounts come before words, and empty cells are always last. */
export function sortedOrder(column: string[], direction: 1 | -1): number[] {
  const hasDecimalComma = column.some((text) => DECIMAL_COMMA.test(text));
  const hasVersions = column.some((text) => VERSION.test(text.trim()));
  const isDayFirst = column.some((text) => Number(NUMBERED_DATE.exec(text.trim())?.[1]) > 12);
  const cells = column.map((cell, at) => {
    const text = cell.trim();
    const amount = timeOf(text, isDayFirst) ?? (hasVersions ? Number.NaN : amountOf(text, hasDecimalComma));
    return { at, text, amount, rank: NO_VALUE.test(text) ? 2 : Number.isNaN(amount) ? 1 : 0 };
  });
  return cells
    .sort((a, b) => a.rank - b.rank || direction * (a.rank ? collator.compare(a.text, b.text) : a.amount - b.amount))
    .map(({ at }) => at);
}
