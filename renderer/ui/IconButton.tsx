import type { LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactElement } from 'react';

interface Props extends ComponentProps<'button'> {
  label: string;
  icon: LucideIcon;
}

export function IconButton({ label, icon: Icon, className = '', ...rest }: Props): ReactElement {
  return (
    <button type="button" className={`chip icon ${className}`} aria-label={label} title={label} {...rest}>
      <Icon size={14} aria-hidden />
    </button>
  );
}
