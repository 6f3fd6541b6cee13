import { writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { allSettings } from '../apps/twin-server/src/base/settings/settings.ts';

export function settingsReference(): string {
  const rows = allSettings.map(({ flag, variable, about, kind, fallback }) => {
    const cells = [`\`${flag}\`<br>\`${variable}\``, about, kind.expected, fallback ? `\`${fallback}\`` : ''];
    return `| ${cells.join(' | ')} |`;
  });
  return `<!-- Written by \`pnpm docs:settings\` from apps/twin-server/src/base/settings/schema.ts. -->

# Settings

Each setting is a flag of \`twinseal serve\` and an environment variable. A flag beats a variable, and
an empty variable counts as unset. A wrong value stops the start with a message that names it; an
unknown \`TWINSEAL_\` variable gives a warning. Give secrets as variables, since other users of a
computer can read its command lines.

| Setting | Meaning | Takes | Default |
|---|---|---|---|
${rows.join('\n')}
`;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  writeFileSync(new URL('../docs/settings.md', import.meta.url), settingsReference());
}
