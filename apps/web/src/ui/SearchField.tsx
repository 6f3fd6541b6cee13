import { TextInput, type TextInputProps } from '@mantine/core';
import { useDebouncedCallback } from '@mantine/hooks';
import { IconSearch } from '@tabler/icons-react';
import { type ReactNode, useState } from 'react';
import { useUrlState } from '../lib/url-state.ts';

/** A text box whose value goes into the address, as `parameter`, once typing pauses. */
export function SearchField({
  parameter,
  label,
  ...rest
}: TextInputProps & { parameter: string; label: string }): ReactNode {
  const [value, setValue] = useUrlState(parameter);
  const [draft, setDraft] = useState<string>();
  const settle = useDebouncedCallback((text: string) => {
    setValue(text);
    setDraft(undefined);
  }, 250);
  return (
    <TextInput
      type="search"
      aria-label={label}
      placeholder={label}
      leftSection={<IconSearch size={16} aria-hidden />}
      spellCheck={false}
      autoCapitalize="none"
      {...rest}
      value={draft ?? value}
      onChange={({ target }) => {
        setDraft(target.value);
        settle(target.value);
      }}
    />
  );
}
