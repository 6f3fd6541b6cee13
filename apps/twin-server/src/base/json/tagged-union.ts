import { type Static, Type } from 'typebox';

type Variant = Type.TSchema & { properties: { type: Type.TLiteral<string> } };

/** Objects told apart by their `type`. Unlike a plain union, a refusal speaks of the one that was meant. */
export function taggedUnion<const Variants extends readonly Variant[]>(variants: Variants) {
  return Type.Unsafe<Static<Variants[number]>>({
    type: 'object',
    required: ['type'],
    properties: { type: { enum: variants.map(({ properties }) => properties.type.const) } },
    // The validator reports the faults of an `else` one by one, and those of a `then` only as a whole.
    allOf: variants.map((variant) => ({
      if: { not: { required: ['type'], properties: { type: variant.properties.type } } },
      else: variant,
    })),
  });
}
