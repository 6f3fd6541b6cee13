import { Button, Group, NativeSelect, Stack, Text, Textarea } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { humanize } from '../../lib/format.ts';
import { SuggestField } from '../../ui/SuggestField.tsx';
import { type Entry, effectOf, PERMISSIONS } from './policy.ts';

function choicesFor(permission: string): { value: string; label: string }[] {
  const name = permission.toLowerCase();
  return [
    { value: '', label: `${humanize(name)}: unset` },
    { value: 'grant', label: `Allow ${name}` },
    { value: 'revoke', label: `Deny ${name}` },
  ];
}

export function EntryFields({ entry, features }: { entry: Entry; features: string[] }): ReactNode {
  const rules = Object.entries(entry.resources ?? {});
  const [lines, setLines] = useState(Math.max(1, rules.length));
  const suggestions = [
    'thing:/',
    'thing:/attributes',
    'thing:/features',
    ...features.map((feature) => `thing:/features/${feature}`),
    'message:/',
    'policy:/',
  ];
  return (
    <>
      <Textarea
        name="subjects"
        label="Subjects"
        description="One a line, such as local:alice or role:viewer."
        rows={3}
        defaultValue={Object.keys(entry.subjects ?? {}).join('\n')}
        spellCheck={false}
      />
      <Stack gap={6}>
        <div>
          <Text size="sm" fw={600}>
            Rules
          </Text>
          <Text size="xs" c="dimmed">
            The longest matching path decides; on the same path, deny wins. Empty a path to drop its rule.
          </Text>
        </div>
        {Array.from({ length: lines }, (_, index) => index + 1).map((line) => {
          const [resource, rule] = rules[line - 1] ?? [];
          return (
            <Group key={line} gap={6} align="flex-start">
              <SuggestField
                name="resource"
                aria-label={`Path ${line}`}
                placeholder="thing:/"
                defaultValue={resource}
                suggestions={suggestions}
                size="xs"
                flex="1 1 11rem"
              />
              <Group gap={6} mb={4}>
                {PERMISSIONS.map((permission) => (
                  <NativeSelect
                    key={permission}
                    name={permission}
                    aria-label={`${humanize(permission)} ${line}`}
                    data={choicesFor(permission)}
                    defaultValue={effectOf(rule, permission)}
                    size="xs"
                  />
                ))}
              </Group>
            </Group>
          );
        })}
        <Button size="xs" variant="default" mr="auto" onClick={() => setLines(lines + 1)}>
          Add a rule
        </Button>
      </Stack>
    </>
  );
}
