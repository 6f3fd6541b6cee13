export { Diagnostics } from './diagnostics.ts';
export {
  type Crash,
  DIAGNOSTICS,
  type LogLines,
  type Restart,
  readLogLines,
  readRestart,
} from './messages.ts';
