import { NativeSelect, type NativeSelectProps } from '@mantine/core';
import type { ReactNode } from 'react';
import { useUrlState } from '../lib/url-state.ts';

interface UrlSelectProps extends NativeSelectProps {
  parameter: string;
  label: string;
  /** Labels by value. The empty value leaves the parameter out. */
  options: Record<string, string>;
}

/** A choice that lives in the address. */
export function UrlSelect({ parameter, label, options, ...rest }: UrlSelectProps): ReactNode {
  const [value, setValue] = useUrlState(parameter);
  return (
    <NativeSelect
      aria-label={label}
      data={Object.entries(options).map(([key, words]) => ({ value: key, label: words }))}
      value={value}
      onChange={({ target }) => setValue(target.value)}
      {...rest}
    />
  );
}
