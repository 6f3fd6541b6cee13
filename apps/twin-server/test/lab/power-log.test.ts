import { expect, test } from 'vitest';
import { readPowerLog } from '../../src/tools/lab/power-log.ts';

const read = (text: string, encoding: BufferEncoding = 'utf8') => readPowerLog(Buffer.from(text, encoding));

test.each([
  ['commas', 'Time (s),Current (mA),Voltage (V)\n0,40.5,3.3\n1,59.5,3.3\n'],
  ['semicolons and decimal commas', 'Time;Current [mA];Voltage [V]\r\n0;40,5;3,3\r\n1;59,5;3,3\r\n'],
  ['other units', 'time\tcurrent_uA\tvoltage_mV\n0\t40500\t3300\n1\t59500\t3300\n'],
  ['a comment and an error cell', 'T,Current (mA),Voltage (V)\n#N/A,40.5,3.3\n# paused\n1,59.5,3.3\n'],
  ['a line of other text', 'T,Current (mA),Voltage (V)\n0,40.5,3.3\n1,59.5,3.3\nend of log\n'],
  ['units in the cells', 'Current,Voltage\n40.5 mA,3.3V\n0.0595 A,3300 mV\n'],
  [
    'a title, a blank row and a total',
    'Bench 2\n\nT,Current (A),Voltage (V)\n0,4.05e-2,3.3\n\n1,0.0595,3.3\nTotal,0.1,\n',
  ],
])('a log with %s', async (_name, text) => {
  expect(await read(text)).toEqual({ milliamps: 50, volts: 3.3, rows: 2 });
});

test.each([
  ['\ufeffCurrent (µA)\n1500\n', 'utf16le'],
  ['Current (µA)\n1500\n', 'latin1'],
] as const)('the micro sign survives %#', async (text, encoding) => {
  expect(await read(text, encoding)).toEqual({ milliamps: 1.5, rows: 1 });
});

test.each([
  ['Time,Power (mW)\n0,1\n', 'no column of current'],
  ['Time,Current\n0,12\n', 'has no unit of A'],
  ['Time,Current (mA)\n', 'no samples'],
  ['Time,Current (mA)\n0,12\n1,OL\n', 'Row 3 has "OL"'],
  ['Time;Current (uA)\n0;1,234\n', 'could be read in two ways'],
  ['Time,Current (mA)\n0,12,5\n', 'Row 2 has more cells'],
  ['Current (mA),Current (A)\n1,1\n', 'Two columns'],
  ['Current (mA)\n-12\n', 'must be above 0'],
])('%j is refused with its cause', async (text, cause) => {
  await expect(read(text)).rejects.toThrow(cause);
});

test('a log is read in the encoding that is named', async () => {
  const log = Buffer.from('\xc2\xf0\xe5\xec\xff,Current (\xb5A)\n0,1500\n', 'latin1');
  await expect(readPowerLog(log)).rejects.toThrow('is not UTF-8');
  expect(await readPowerLog(log, 'windows-1251')).toEqual({ milliamps: 1.5, rows: 1 });
});
