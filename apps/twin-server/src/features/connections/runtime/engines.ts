import { own } from '../../../base/json/json.ts';
import { quote } from '../../../base/json/keys.ts';
import { Fields } from '../definition/fields.ts';
import { misconfigured } from '../definition/refusal.ts';
import { homeAssistant } from '../home-assistant/engine.ts';
import { ditto } from '../mappers/ditto.ts';
import { implicitThingCreation } from '../mappers/implicit-creation.ts';
import { lineProtocol } from '../mappers/line-protocol.ts';
import type { Engine, Mapper } from '../mappers/mapper.ts';
import { normalized } from '../mappers/normalized.ts';
import { plainJson } from '../mappers/plain-json.ts';
import { rawMessage } from '../mappers/raw-message.ts';
import type { Connection } from '../schemas.ts';

const ENGINES: Record<string, Engine> = {
  Ditto: ditto,
  Normalized: normalized,
  RawMessage: rawMessage,
  ImplicitThingCreation: implicitThingCreation,
  PlainJson: plainJson,
  LineProtocol: lineProtocol,
  HomeAssistant: homeAssistant,
};

/** Gives the mappers that a source or a target names. Each alias is made once, and shared. */
export type Mappers = (aliases: readonly string[] | undefined) => Mapper[];

export function mappersOf({ mappingDefinitions = {} }: Connection): Mappers {
  const made = new Map<string, Mapper>();
  const mapperOf = (alias: string): Mapper => {
    const { mappingEngine = alias, options = {} } = own(mappingDefinitions, alias) ?? {};
    const place = `mappingDefinitions/${alias}/options`;
    const mapper = made.get(alias) ?? engineOf(mappingEngine)(new Fields(options as Fields['json'], place));
    made.set(alias, mapper);
    return mapper;
  };
  for (const alias of Object.keys(mappingDefinitions)) mapperOf(alias);
  return (aliases = ['Ditto']) => aliases.map(mapperOf);
}

function engineOf(name: string): Engine {
  const engine = own(ENGINES, name);
  if (engine) return engine;
  if (name === 'JavaScript') {
    throw misconfigured(
      'This server runs no JavaScript mappers.',
      'Use the engine PlainJson, which declares which field of a message goes to which property.',
    );
  }
  throw misconfigured(
    `${quote(name)} is neither a mapping engine of this server nor a key of "mappingDefinitions".`,
    `The engines are ${Object.keys(ENGINES).join(', ')}.`,
  );
}
