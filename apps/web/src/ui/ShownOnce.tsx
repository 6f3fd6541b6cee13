import type { ReactNode } from 'react';
import { Copyable } from './Copyable.tsx';
import { Note } from './Note.tsx';

/** A secret that the server will not give again. `children` says how to use it. */
export function ShownOnce({
  name,
  secret,
  children,
}: {
  name: string;
  secret: string;
  children?: ReactNode;
}): ReactNode {
  return (
    <>
      <Note tone="warn" title={`Copy ${name} now. It is not shown again.`}>
        {children}
      </Note>
      <Copyable label={name} text={secret} />
    </>
  );
}
