import { Button } from '@mantine/core';
import { IconCompass } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { Empty } from '../ui/Empty.tsx';
import { Page } from '../ui/Page.tsx';
import { Sheet } from '../ui/Panel.tsx';

export function NotFoundPage(): ReactNode {
  const back = (
    <Button component={Link} href="/">
      Go to the overview
    </Button>
  );
  return (
    <Page title="Page not found">
      <Sheet>
        <Empty icon={IconCompass} title="Nothing lives at this address" actions={back}>
          Check the link, or start again from the overview.
        </Empty>
      </Sheet>
    </Page>
  );
}
