import type { ConnectionType } from '../schemas.ts';
import { http } from './http.ts';
import { kafka } from './kafka.ts';
import { mqtt } from './mqtt.ts';
import type { Transport } from './transport.ts';

export const TRANSPORTS: Record<ConnectionType, Transport> = {
  mqtt,
  'mqtt-5': mqtt,
  kafka,
  'http-push': http,
};
