import { type Static, Type } from 'typebox';

const Values = Type.Record(Type.String(), Type.Unknown());

export const Feature = Type.Object({
  definition: Type.Optional(Type.Array(Type.String(), { examples: [['com.acme:lamp:1.0.0']] })),
  properties: Type.Optional(Values),
  desiredProperties: Type.Optional(Values),
});
export type Feature = Static<typeof Feature>;

export const Features = Type.Record(Type.String(), Feature);

const content = {
  policyId: Type.Optional(Type.String()),
  definition: Type.Optional(Type.String({ examples: ['com.acme:greenhouse:1.0.0'] })),
  attributes: Type.Optional(Values),
  features: Type.Optional(Features),
};

/** GET /api/2/things/{thingId}. The fields that start with `_` come only when `fields` names them. */
export const Thing = Type.Object({
  thingId: Type.String({ examples: ['greenhouse:north'] }),
  ...content,
  _revision: Type.Optional(Type.Integer()),
  _created: Type.Optional(Type.String()),
  _modified: Type.Optional(Type.String()),
  _metadata: Type.Optional(Values),
});
export type Thing = Static<typeof Thing>;

export const NewThing = Type.Object({
  ...content,
  _policy: Type.Optional(Type.Object({}, { description: 'A policy to create with a new thing.' })),
  _copyPolicyFrom: Type.Optional(
    Type.String({ description: 'A policy id, or {{ ref:things/THING_ID/policyId }}.' }),
  ),
});

/** By each resource's error code. What is not listed is any JSON value. */
export const THING_PARTS = {
  thing: Thing,
  policyId: Type.String(),
  definition: Type.String(),
  attributes: Values,
  features: Features,
  feature: Feature,
  'feature.definition': Type.Array(Type.String()),
  'feature.properties': Values,
  'feature.desiredProperties': Values,
};
