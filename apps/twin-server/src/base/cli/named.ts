import { SetupError } from '../errors.ts';
import { quote } from '../json/keys.ts';
import type { Client } from './client.ts';

interface Named {
  readonly id: string;
  readonly name: string;
}

/** The one item of the list at `path` that has this name or id. */
export async function findNamed<Item extends Named>(
  client: Client,
  path: string,
  noun: string,
  wanted: string,
): Promise<Item> {
  const { items } = await client.call<{ items: Item[] }>('GET', path);
  const [found, another] = items.filter(({ id, name }) => id === wanted || name === wanted);
  if (!found) throw new SetupError(`There is no ${noun} ${quote(wanted)}.`);
  if (another) throw new SetupError(`More than one ${noun} is named ${quote(wanted)}. Give its id.`);
  return found;
}
