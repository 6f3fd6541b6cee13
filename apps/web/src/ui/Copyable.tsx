import { useClipboard } from '@mantine/hooks';
import { IconCheck, IconCopy } from '@tabler/icons-react';
import { type ReactNode, useRef } from 'react';
import classes from './Copyable.module.css';

/** A command or a secret, with a button that copies it. */
export function Copyable({ text, label }: { text: string; label: string }): ReactNode {
  const clipboard = useClipboard();
  const code = useRef<HTMLElement>(null);

  function copy(): void {
    // Plain HTTP on a LAN has no clipboard, so select the text as well.
    if (code.current) getSelection()?.selectAllChildren(code.current);
    clipboard.copy(text);
  }

  return (
    <div className={classes.copyable}>
      <code ref={code}>{text}</code>
      <button type="button" onClick={copy} aria-label={clipboard.copied ? 'Copied' : `Copy ${label}`}>
        {clipboard.copied ? <IconCheck size={16} /> : <IconCopy size={16} />}
      </button>
    </div>
  );
}
