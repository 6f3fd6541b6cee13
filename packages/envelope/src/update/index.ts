export type * from './host.ts';
export {
  ATTEMPT_STATES,
  type AttemptState,
  CHUNK_HEAD_BYTES,
  chunkMessage,
  type FirmwareReport,
  imageIdOf,
  offerMessage,
  type Pull,
  REPORT_REQUEST,
  readFirmwareReport,
  readPull,
  UPDATE_WIRE,
} from './messages.ts';
export { FAILURE_TEXTS } from './reasons.ts';
export { readReleaseKey, releaseKeyId, releaseKeyOf } from './release-key.ts';
export { ReportOrder } from './report-order.ts';
export * from './statements.ts';
export { Updater } from './updater.ts';
