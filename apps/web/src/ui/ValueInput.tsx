import { NativeSelect, TextInput } from '@mantine/core';
import type { DeclaredProperty } from '@twinseal/server/api/declarations';
import type { ReactNode } from 'react';
import type { Fields } from '../lib/form.ts';

type ValueType = DeclaredProperty['type'];

interface ValueInputProps extends Pick<DeclaredProperty, 'type' | 'min' | 'max' | 'words'> {
  name: string;
  label: string;
  initial?: unknown;
}

/** The input that suits a declared type. */
export function ValueInput({ name, label, type, min, max, words, initial }: ValueInputProps): ReactNode {
  const shared = { name, 'aria-label': label, size: 'xs', w: '6.5rem', defaultValue: String(initial ?? '') };
  const states = [
    { value: 'true', label: words?.true ?? 'On' },
    { value: 'false', label: words?.false ?? 'Off' },
  ];
  if (type === 'boolean') return <NativeSelect {...shared} data={states} />;
  if (type === 'string') return <TextInput {...shared} placeholder={label} />;
  return <TextInput {...shared} placeholder={label} type="number" step="any" min={min} max={max} required />;
}

export function readValue(fields: Fields, name: string, type: ValueType): unknown {
  if (type === 'boolean') return fields.text(name) === 'true';
  if (type === 'string') return fields.raw(name);
  // A double would round an integer beyond 2^53.
  return /^-?\d{16,19}$/.test(fields.text(name)) ? BigInt(fields.text(name)) : fields.number(name);
}
