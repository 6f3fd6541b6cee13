import { type Static, Type } from 'typebox';

export const TappedFrame = Type.Object({
  id: Type.String(),
  at: Type.Number(),
  direction: Type.Enum(['up', 'down']),
  topic: Type.String(),
  type: Type.String({ description: 'hello, welcome, confirm, hint, data or unknown.' }),
  size: Type.Number(),
  hex: Type.String({ description: 'The bytes as the broker saw them; the first 512 of a longer frame.' }),
  message: Type.Optional(Type.String({ description: 'The kind of message inside, such as reading or ack.' })),
  plaintext: Type.Optional(Type.Unknown({ description: 'The opened message, without its secrets.' })),
  refused: Type.Optional(Type.String({ description: 'The kind of event that it raised.' })),
});
export type TappedFrame = Static<typeof TappedFrame>;
