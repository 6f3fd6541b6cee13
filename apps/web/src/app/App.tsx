import { Button, Container } from '@mantine/core';
import type { ReactNode } from 'react';
import { Login } from '../features/login/Login.tsx';
import { MeContext, useSession } from '../lib/session.ts';
import { Note } from '../ui/Note.tsx';
import { Routes, useFirstPage } from './Routes.tsx';
import { Shell } from './Shell.tsx';

export function App(): ReactNode {
  const session = useSession();
  const hasPage = useFirstPage();
  if (session.data === null) return <Login />;
  if (session.data && hasPage) {
    return (
      <MeContext value={session.data}>
        <Shell>
          <Routes />
        </Shell>
      </MeContext>
    );
  }
  if (!session.error) return null;
  return (
    <Container component="main" size="xs" py="20vh">
      <Note
        tone="bad"
        title={session.error.message}
        action={<Button onClick={() => session.refetch()}>Try again</Button>}
      >
        This page opens by itself when the server is back.
      </Note>
    </Container>
  );
}
