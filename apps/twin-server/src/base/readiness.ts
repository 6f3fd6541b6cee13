/** What the server needs in order to work, by name. `/health` fails while one of them is false. */
export type Readiness = Map<string, () => boolean | Promise<boolean>>;
