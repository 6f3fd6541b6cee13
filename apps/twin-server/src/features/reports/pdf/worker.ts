import { parentPort, workerData } from 'node:worker_threads';
import { drawReport } from './report.ts';

parentPort?.postMessage(await drawReport(workerData));
