import { List } from '@mantine/core';
import type { PolicyCheck } from '@twinseal/server/api/lockouts';
import type { ReactNode } from 'react';
import { Note } from './Note.tsx';

const RISKS: Record<keyof PolicyCheck, string> = {
  locksOutYou: 'You could no longer see this thing, or change its policy.',
  locksOutAdmins: 'No admin could manage this thing, until one recovers it under Access.',
  silencesDevice: 'The device could no longer write, so its readings would be dropped.',
};

export function risksOf(check: PolicyCheck): string[] {
  return Object.entries(RISKS).flatMap(([name, words]) => (check[name as keyof PolicyCheck] ? words : []));
}

export function PolicyRisks({ risks }: { risks: string[] }): ReactNode {
  return (
    <Note tone="warn" title="This locks someone out.">
      <List size="sm">
        {risks.map((risk) => (
          <List.Item key={risk}>{risk}</List.Item>
        ))}
      </List>
    </Note>
  );
}
