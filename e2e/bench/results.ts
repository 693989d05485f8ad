export interface Result {
  measure: string;
  unit: string;
  value: number;
  baseline?: number;
  /** The most that `value` may be. Absent for a figure that is only reported. */
  target?: number;
}

export function percentile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1] ?? Number.NaN;
}

export async function medianOf(runs: number, measure: () => Promise<number>): Promise<number> {
  const values: number[] = [];
  for (let run = 0; run < runs; run++) values.push(await measure());
  return percentile(values, 0.5);
}

export function isMet({ value, target }: Result): boolean | undefined {
  return target === undefined ? undefined : value <= target;
}

export function asTable(results: Result[]): string {
  const rows = results.map((result) => {
    const figure = (value?: number): string =>
      value === undefined ? '' : `${value >= 100 ? Math.round(value) : Number(value.toPrecision(2))} ${result.unit}`;
    const verdict = { true: 'met', false: 'missed', undefined: '' }[`${isMet(result)}`];
    return `| ${[result.measure, figure(result.value), figure(result.baseline), figure(result.target), verdict].join(' | ')} |`;
  });
  return ['| Measure | Recto | Baseline | Target | |', '|---|---|---|---|---|', ...rows].join('\n');
}
