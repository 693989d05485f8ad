import { type ComponentType, type ReactElement, useEffect, useState } from 'react';

/** A component whose code is loaded when it is first drawn. React's `lazy` would hold it back for 300 ms, however soon it came. */
export function onFirstUse<Props extends object>(load: () => Promise<ComponentType<Props>>): ComponentType<Props> {
  let Loaded: ComponentType<Props> | undefined;
  return function OnFirstUse(props: Props): ReactElement | null {
    const [outcome, setOutcome] = useState<{ failure?: unknown }>();
    useEffect(() => {
      if (Loaded) return;
      load().then(
        (component) => {
          Loaded = component;
          setOutcome({});
        },
        (failure: unknown) => setOutcome({ failure }),
      );
    }, []);
    if (outcome?.failure) throw outcome.failure;
    return Loaded ? <Loaded {...props} /> : null;
  };
}
