import { Input, Stack } from '@mantine/core';
import { type ReactNode, useEffect, useId, useMemo, useState } from 'react';
import { createPortal } from 'react-dom';
import { RequestError } from '../lib/api.ts';
import { FieldError, type Fields, onFields } from '../lib/form.ts';
import { fieldProblemOf } from '../lib/refusals.ts';
import { ErrorNote } from './Note.tsx';

const WRAPPER = '.mantine-InputWrapper-root';

interface Problem {
  input: HTMLElement;
  words: string;
}

/** The first input that breaks its own `required`, `min` or `pattern`. Its `title` explains a pattern. */
function firstInvalid(form: HTMLFormElement): Problem | undefined {
  const input = form.querySelector<HTMLInputElement>(':is(input, select, textarea):invalid');
  if (!input) return undefined;
  return { input, words: (input.validity.patternMismatch && input.title) || input.validationMessage };
}

function problemOf(form: HTMLFormElement, error: Error): Problem | undefined {
  const { names, words } =
    error instanceof FieldError
      ? { names: [error.field], words: error.message }
      : fieldProblemOf(Object(error instanceof RequestError && error.body));
  const input = names
    .map((name) => form.elements.namedItem(name))
    .find((found) => found instanceof HTMLElement && found.closest(WRAPPER));
  return input instanceof HTMLElement ? { input, words } : undefined;
}

/** Marks the input and writes under it, so that no input needs wiring of its own. */
function ProblemNote({ input, words }: Problem): ReactNode {
  const id = useId();
  useEffect(() => {
    input.setAttribute('aria-invalid', 'true');
    input.setAttribute('aria-errormessage', id);
    input.focus();
    return () => {
      input.removeAttribute('aria-invalid');
      input.removeAttribute('aria-errormessage');
    };
  }, [input, id]);
  const note = (
    <Input.Error id={id} role="alert" mt={6} c="var(--bad)">
      {words}
    </Input.Error>
  );
  const wrapper = input.closest(WRAPPER);
  return wrapper ? createPortal(note, wrapper) : note;
}

interface FormProps {
  onSubmit: (fields: Fields) => void;
  /** How the last submission failed. It shows beside the input that it is about, or above `footer`. */
  error: Error | null;
  /** The buttons. */
  footer: ReactNode;
  children: ReactNode;
}

export function Form({ onSubmit, error, footer, children }: FormProps): ReactNode {
  const [form, setForm] = useState<HTMLFormElement | null>(null);
  const [invalid, setInvalid] = useState<Problem>();
  const [mended, setMended] = useState<Problem>();
  const refused = useMemo(() => (form && error ? problemOf(form, error) : undefined), [form, error]);
  const problem = invalid ?? refused;

  function submit(fields: Fields): void {
    const found = form ? firstInvalid(form) : undefined;
    setInvalid(found);
    if (!found) onSubmit(fields);
  }

  return (
    <form
      ref={setForm}
      noValidate
      onSubmit={onFields(submit)}
      onChange={({ target }) => target === problem?.input && setMended(problem)}
    >
      <Stack fz="sm">
        {children}
        {problem && problem !== mended && <ProblemNote {...problem} />}
        {!refused && <ErrorNote error={error} />}
        {footer}
      </Stack>
    </form>
  );
}
