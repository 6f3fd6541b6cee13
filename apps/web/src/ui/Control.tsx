import { Button, Switch } from '@mantine/core';
import { IconArrowRight } from '@tabler/icons-react';
import type { CommandView } from '@twinseal/server/api/commands';
import type { DeclaredCommand } from '@twinseal/server/api/declarations';
import type { DeviceDetail } from '@twinseal/server/api/fleet';
import type { ReactNode } from 'react';
import { outcomeOf, sendCommand } from '../lib/commands.ts';
import { type Fields, onFields } from '../lib/form.ts';
import { humanize } from '../lib/format.ts';
import { useAction } from '../lib/query.ts';
import classes from './Control.module.css';
import { COMMAND_LOOKS } from './command-looks.ts';
import { ErrorNote } from './Note.tsx';
import { Tag } from './Tag.tsx';
import { readValue, ValueInput } from './ValueInput.tsx';

function Progress({ command }: { command: CommandView }): ReactNode {
  return (
    <>
      {command.sentAt !== undefined && command.state !== 'sent' && (
        <>
          <Tag {...COMMAND_LOOKS.sent} tone="quiet" />
          <IconArrowRight size={12} aria-hidden />
        </>
      )}
      <Tag {...COMMAND_LOOKS[command.state]} />
      <span>{outcomeOf(command)}</span>
    </>
  );
}

interface ControlProps {
  device: DeviceDetail;
  declared: DeclaredCommand;
  /** In place of the command's own. */
  label?: string;
  /** The value of the property that shows the command's effect. */
  reported: unknown;
  latest: CommandView | undefined;
}

/** Sends one declared command, and shows how the latest ended. */
export function Control({ device, declared, reported, latest, ...given }: ControlProps): ReactNode {
  const feature = device.link.commandFeatures?.find((id) => declared.shows?.startsWith(`${id}/`));
  const action = useAction((payload: unknown) =>
    sendCommand(device, { subject: declared.command, feature, payload }),
  );
  const label = given.label ?? declared.label ?? humanize(declared.command);
  const parameters = Object.entries(declared.parameters);
  const [first] = parameters;
  const switched =
    declared.shows && parameters.length === 1 && first?.[1] === 'boolean' ? first[0] : undefined;

  function submit(fields: Fields): void {
    action.mutate(
      Object.fromEntries(parameters.map(([name, type]) => [name, readValue(fields, `value-${name}`, type)])),
    );
  }

  return (
    <form className={classes.control} onSubmit={onFields(submit)} aria-label={`${label} control`}>
      <div className={classes.name}>
        <strong>{label}</strong>
        <div className={classes.progress} role="status">
          {latest && <Progress command={latest} />}
        </div>
      </div>
      {switched ? (
        // It shows what the device reports, never what was merely asked for.
        <Switch
          size="md"
          aria-label={label}
          checked={reported === true}
          onChange={({ target }) => action.mutate({ [switched]: target.checked })}
        />
      ) : (
        <>
          {parameters.map(([name, type]) => (
            <ValueInput key={name} name={`value-${name}`} label={humanize(name)} type={type} />
          ))}
          <Button
            type="submit"
            size="xs"
            variant="default"
            loading={action.isPending}
            aria-label={`Send ${label}`}
          >
            Send
          </Button>
        </>
      )}
      <ErrorNote error={action.error} />
    </form>
  );
}
