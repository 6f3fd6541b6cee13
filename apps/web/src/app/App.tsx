import { Button, Container } from '@mantine/core';
import { lazy, type ReactNode, Suspense } from 'react';
import { Login } from '../features/login/Login.tsx';
import { MeContext, useSession } from '../lib/session.ts';
import { Boundary } from '../ui/Boundary.tsx';
import { Note } from '../ui/Note.tsx';
import { PUBLIC_PAGES } from './entries.ts';
import { Routes, useFirstPage } from './Routes.tsx';
import { Shell } from './Shell.tsx';

const loadPublicPage = PUBLIC_PAGES.get(location.pathname);
const PublicPage = loadPublicPage && lazy(loadPublicPage);

export function App(): ReactNode {
  if (!PublicPage) return <Dashboard />;
  return (
    <Boundary>
      <Suspense>
        <PublicPage />
      </Suspense>
    </Boundary>
  );
}

function Dashboard(): ReactNode {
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
