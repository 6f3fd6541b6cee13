import { buildServer } from '../../../../scripts/build-server.ts';

export const setup = () => buildServer('sqlite-worker');
