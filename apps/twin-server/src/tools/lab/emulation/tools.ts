import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { basename, delimiter, join } from 'node:path';
import { SetupError } from '../../../base/errors.ts';

const MAX_OUTPUT_BYTES = 64 * 1024 * 1024;
const TIMEOUT_MS = 10 * 60_000;

export class ToolError extends SetupError {}

export function isInstalled(tool: string): boolean {
  return (process.env.PATH ?? '').split(delimiter).some((folder) => existsSync(join(folder, tool)));
}

export interface ToolOptions {
  input?: Uint8Array | string;
  /** Sees standard output as it comes. */
  onOutput?: (chunk: Buffer) => void;
  timeoutMs?: number;
}

/** Runs a program without a shell. Rejects with what it printed unless it exits with 0. */
export function runTool(
  tool: string,
  args: string[],
  { input, onOutput, timeoutMs = TIMEOUT_MS }: ToolOptions = {},
): Promise<{ stdout: Buffer; stderr: Buffer }> {
  return new Promise((resolve, reject) => {
    const child = spawn(tool, args, { timeout: timeoutMs, killSignal: 'SIGKILL' });
    let bytes = 0;
    const collect = (stream: NodeJS.ReadableStream): Buffer[] => {
      const chunks: Buffer[] = [];
      stream.on('data', (chunk: Buffer) => {
        bytes += chunk.length;
        if (bytes > MAX_OUTPUT_BYTES) child.kill('SIGKILL');
        else chunks.push(chunk);
      });
      return chunks;
    };
    const [out, errors] = [collect(child.stdout), collect(child.stderr)];
    if (onOutput) child.stdout.on('data', onOutput);
    // A program that ends without reading its input is judged by its exit code.
    child.stdin.on('error', () => {}).end(input);
    child.on('error', (error) => reject(new ToolError(`${basename(tool)} did not start: ${error.message}`)));
    child.on('close', (code, signal) => {
      const stderr = Buffer.concat(errors);
      if (code === 0) return resolve({ stdout: Buffer.concat(out), stderr });
      const said = stderr.toString().trim().slice(0, 4000);
      reject(new ToolError(`${basename(tool)} ended with ${signal ?? `code ${code}`}${said && `: ${said}`}`));
    });
  });
}

/** The first line of `tool --version`. */
export async function versionOf(tool: string): Promise<string> {
  const { stdout } = await runTool(tool, ['--version']);
  return stdout.toString().split('\n', 1)[0] ?? tool;
}
