import { Type } from 'typebox';

export const MessageQuery = Type.Object({
  timeout: Type.Optional(
    Type.Unknown({
      description:
        'How long to wait for the answer, such as `10s` or `500ms`. 60 s unless given; `0` does not wait.',
    }),
  ),
});

export const MessagePayload = Type.Unknown({ description: 'Any media type, up to 250 KiB.' });
