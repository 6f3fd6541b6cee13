import { type Static, Type } from 'typebox';

/** `GET`, `POST` and `DELETE /api/fleet/demo` all answer with this. */
export const DemoStatus = Type.Object({ running: Type.Boolean(), count: Type.Integer() });
export type DemoStatus = Static<typeof DemoStatus>;
