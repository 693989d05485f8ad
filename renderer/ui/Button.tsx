import type { ComponentProps, ReactElement } from 'react';

const CLASSES = { plain: 'button', primary: 'button primary', link: 'link' };

interface Props extends Omit<ComponentProps<'button'>, 'className' | 'children'> {
  label: string;
  kind?: keyof typeof CLASSES;
}

export function Button({ label, kind = 'plain', ...rest }: Props): ReactElement {
  return (
    <button type="button" className={CLASSES[kind]} {...rest}>
      {label}
    </button>
  );
}
