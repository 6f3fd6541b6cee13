import type { ReactNode } from 'react';
import { Lab } from '../features/lab/Lab.tsx';
import { Page } from '../ui/Page.tsx';

export default function LabPage(): ReactNode {
  return (
    <Page title="Cipher lab" lead="How Ascon compares with other ciphers.">
      <Lab />
    </Page>
  );
}
