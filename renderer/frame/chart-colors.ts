interface ChartDefaults {
  color: string;
  scale: { grid: { color: unknown } };
}

/** Chart.js assumes white paper. These greys can be read on both of the pane's, and a page's own settings come after them. */
export function suitChartColors(): void {
  const suit = ({ target }: Event): void => {
    const { defaults } = (Reflect.get(globalThis, 'Chart') ?? {}) as { defaults?: ChartDefaults };
    if (!(target instanceof HTMLScriptElement) || defaults?.color !== '#666') return;
    defaults.color = '#80828a';
    defaults.scale.grid.color = '#80828a38';
  };
  document.addEventListener('load', suit, true);
}
