import { NativeSelect } from '@mantine/core';
import type { ReactNode } from 'react';
import { SUITE_NAMES, SUITES } from '../../lib/suites.ts';

export function SuiteField(): ReactNode {
  return (
    <NativeSelect
      name="suite"
      label="Cipher"
      description="Ascon suits small chips. Choose AES for a chip with AES hardware, or where it is required."
      data={SUITES.map((value) => ({ value, label: SUITE_NAMES[value] }))}
    />
  );
}
