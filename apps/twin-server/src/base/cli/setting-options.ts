import { type Command, Option } from 'commander';
import { allSettings, readSettings, type Settings } from '../settings/settings.ts';

/** Gives a command a flag for each of the named settings, or for all. */
export function withSettings(command: Command, names?: (keyof Settings)[]): Command {
  for (const { name, flag, variable, kind, about, fallback } of allSettings) {
    if (names && !names.some((wanted) => wanted === name)) continue;
    const notes = fallback === undefined || !kind.placeholder ? variable : `${variable}, default ${fallback}`;
    const usage = kind.placeholder ? `${flag} <${kind.placeholder}>` : flag;
    command.addOption(new Option(usage, `${about} (${notes})`).helpGroup('Settings:'));
  }
  return command;
}

/** The settings that a command's flags and the environment give. */
export function settingsFrom(flags: Record<string, unknown>): Settings {
  return readSettings(flags, process.env);
}
