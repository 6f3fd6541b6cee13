import { Button, type ButtonProps, Group, Modal, Stack } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import type { ReactNode } from 'react';
import { dropSecondClick } from '../lib/double-click.ts';
import type { Fields } from '../lib/form.ts';
import { useAction } from '../lib/query.ts';
import { Form } from './Form.tsx';

export interface FormProps<Answer> {
  title: string;
  submitLabel: string;
  /** The action cannot be undone. */
  danger?: boolean;
  onSubmit: (fields: Fields) => Promise<Answer>;
  /** What to show after success. Without it, the dialog closes. */
  result?: (answer: Answer) => ReactNode;
  children: ReactNode;
}

type OpenFormProps<Answer> = FormProps<Answer> & { onClose: () => void };

function DialogForm<Answer>(props: OpenFormProps<Answer>): ReactNode {
  const { submitLabel, danger, onSubmit, result, onClose, children } = props;
  const action = useAction(onSubmit);
  if (action.isSuccess && result) {
    return (
      <Stack fz="sm">
        {result(action.data)}
        <Button onClick={onClose} ml="auto" autoFocus>
          Done
        </Button>
      </Stack>
    );
  }
  const buttons = (
    <Group justify="flex-end" gap="xs">
      <Button variant="default" onClick={onClose}>
        Cancel
      </Button>
      <Button type="submit" color={danger ? 'red' : undefined} loading={action.isPending}>
        {submitLabel}
      </Button>
    </Group>
  );
  return (
    <Form
      onSubmit={(fields) => action.mutate(fields, { onSuccess: result ? undefined : onClose })}
      error={action.error}
      footer={buttons}
    >
      {children}
    </Form>
  );
}

/** A form in a dialog. A refusal shows inside it, and what was typed stays. */
export function FormDialog<Answer>(props: OpenFormProps<Answer> & { opened: boolean }): ReactNode {
  return (
    <Modal
      opened={props.opened}
      onClose={props.onClose}
      title={props.title}
      size="32rem"
      closeOnClickOutside={false}
    >
      <DialogForm {...props} />
    </Modal>
  );
}

interface FormButtonProps<Answer> extends FormProps<Answer> {
  label: string;
  button?: ButtonProps & { 'aria-label'?: string };
}

/** A button that opens a `FormDialog`. */
export function FormButton<Answer>({ label, button, ...form }: FormButtonProps<Answer>): ReactNode {
  const [opened, { open, close }] = useDisclosure(false, { onOpen: dropSecondClick });
  return (
    <>
      <Button variant="default" c={form.danger ? 'var(--bad)' : undefined} {...button} onClick={open}>
        {label}
      </Button>
      <FormDialog {...form} opened={opened} onClose={close} />
    </>
  );
}

type Wording = Pick<FormButtonProps<unknown>, 'label' | 'title' | 'submitLabel' | 'button'>;

/** The wording and look of a panel's main `FormButton`, such as "Add" and "a user". */
export function mainButton(verb: string, what: string): Wording {
  const title = `${verb} ${what}`;
  return { label: title, title, submitLabel: verb, button: { size: 'xs', variant: 'filled' } };
}

/** The wording and size of a `FormButton` that acts on one item of a list. */
export function rowButton(verb: string, item: string): Wording {
  const title = `${verb} ${item}`;
  return { label: verb, title, submitLabel: verb, button: { size: 'xs', 'aria-label': title } };
}
