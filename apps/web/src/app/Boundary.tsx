import { Button } from '@mantine/core';
import { Component, type ReactNode } from 'react';
import { Note } from '../ui/Note.tsx';

/** Keeps the navigation working when a page fails, as it does when an upgrade has replaced its script. */
export class Boundary extends Component<{ children: ReactNode }, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error): { error: Error } {
    return { error };
  }

  override render(): ReactNode {
    if (!this.state.error) return this.props.children;
    return (
      <Note
        tone="bad"
        title="This page could not be shown."
        action={<Button onClick={() => location.reload()}>Reload</Button>}
      >
        {this.state.error.message}
      </Note>
    );
  }
}
