import { TextInput, type TextInputProps } from '@mantine/core';
import { type ReactNode, useId } from 'react';

/** A text box that suggests values, and takes any other too. */
export function SuggestField({
  suggestions,
  ...rest
}: TextInputProps & { suggestions: string[] }): ReactNode {
  const list = useId();
  return (
    <>
      <TextInput list={list} autoComplete="off" autoCapitalize="none" spellCheck={false} {...rest} />
      <datalist id={list}>
        {[...new Set(suggestions)].map((value) => (
          <option key={value} value={value} />
        ))}
      </datalist>
    </>
  );
}
