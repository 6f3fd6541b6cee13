import { Button, PasswordInput, Stack, Text, TextInput } from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { type Fields, onFields } from '../../lib/form.ts';
import { logIn } from '../../lib/session.ts';
import { Brand } from '../../ui/Brand.tsx';
import { ErrorNote } from '../../ui/Note.tsx';
import { CompanyLogin } from './CompanyLogin.tsx';
import classes from './Login.module.css';

const RINGS = Array.from({ length: 14 }, (_, index) => 30 + index * 17);

/** Two sets of rings that interfere, like the engraving on a seal: a device and its twin. */
function Engraving(): ReactNode {
  return (
    <svg className={classes.engraving} viewBox="0 0 640 520" aria-hidden="true">
      {RINGS.map((radius) => (
        <g key={radius} opacity={1 - radius / 280}>
          <circle cx={262} cy={260} r={radius} stroke="var(--wax)" />
          <circle cx={378} cy={260} r={radius} stroke="#56bab5" />
        </g>
      ))}
    </svg>
  );
}

export function Login(): ReactNode {
  useDocumentTitle('Log in · Twinseal');
  const login = useMutation({
    mutationFn: (fields: Fields) => logIn(fields.text('name'), fields.raw('password')),
  });
  return (
    <div className={classes.screen}>
      <header className={classes.cover}>
        <Brand />
        <Engraving />
        <p>Every reading sealed on the device, and opened only here.</p>
      </header>
      <main className={classes.entry}>
        <form onSubmit={onFields(login.mutate)}>
          <Stack>
            <h1>Log in</h1>
            <CompanyLogin />
            <TextInput
              name="name"
              label="User name"
              autoComplete="username"
              autoCapitalize="none"
              size="md"
              required
              withAsterisk={false}
              autoFocus
            />
            <PasswordInput
              name="password"
              label="Password"
              autoComplete="current-password"
              size="md"
              required
              withAsterisk={false}
            />
            <ErrorNote error={login.error} />
            <Button type="submit" size="md" loading={login.isPending}>
              Log in
            </Button>
            <Text size="sm" c="dimmed">
              First time here? The user is <code>admin</code>. The server printed the password in its terminal
              when it first started.
            </Text>
          </Stack>
        </form>
      </main>
    </div>
  );
}
