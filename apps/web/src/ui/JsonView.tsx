import { Textarea, type TextareaProps } from '@mantine/core';
import type { ReactNode } from 'react';
import { indentJson } from '../lib/json-text.ts';
import classes from './JsonView.module.css';

const KEY = /^(\s*"(?:[^"\\]|\\.)*":)/m;
// Past this, colouring the keys costs more than it helps.
const MAX_COLOURED = 50_000;

export function JsonView({ text, label }: { text: string; label: string }): ReactNode {
  const indented = indentJson(text);
  const pieces = indented.length > MAX_COLOURED ? [indented] : indented.split(KEY);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard scrolls it
    <figure className={classes.view} tabIndex={0} aria-label={label}>
      <pre>{pieces.map((piece, index) => (index % 2 ? <span key={index}>{piece}</span> : piece))}</pre>
    </figure>
  );
}

export function JsonField(props: TextareaProps): ReactNode {
  return (
    <Textarea
      rows={20}
      resize="vertical"
      spellCheck={false}
      autoCapitalize="none"
      classNames={{ input: classes.field }}
      {...props}
    />
  );
}
