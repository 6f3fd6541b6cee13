import { expect, test } from 'vitest';
import { spreadsheetRows } from '../../src/base/csv/write.ts';

test('no separator lets a formula start', () => {
  expect(spreadsheetRows([['a;\n\t =1;b', -1, '-1']])).toBe(`"a;'\n'\t' =1;b",-1,'-1\r\n`);
});

test('a long run of line breaks does not stall it', () => {
  expect(spreadsheetRows([[`a${'\n'.repeat(1_000_000)}`]])).toHaveLength(1_000_005);
});
