/** Holds the model's reply, as a step's `until`, until the test opens it. */
export function gate(): { until: Promise<void>; open(): void } {
  let open = (): void => {};
  const until = new Promise<void>((resolve) => {
    open = resolve;
  });
  return { until, open };
}
