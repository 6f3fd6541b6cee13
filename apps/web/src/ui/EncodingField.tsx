import { NativeSelect, type NativeSelectProps } from '@mantine/core';
import type { ReactNode } from 'react';

const ENCODINGS = [
  ['', 'Automatic: Unicode or Western'],
  ['utf-8', 'Unicode (UTF-8)'],
  ['utf-16le', 'Unicode (UTF-16)'],
  ['windows-1256', 'Arabic (Windows-1256)'],
  ['windows-1257', 'Baltic (Windows-1257)'],
  ['windows-1250', 'Central European (Windows-1250)'],
  ['gb18030', 'Chinese, simplified (GB18030)'],
  ['big5', 'Chinese, traditional (Big5)'],
  ['windows-1251', 'Cyrillic (Windows-1251)'],
  ['koi8-r', 'Cyrillic (KOI8-R)'],
  ['windows-1253', 'Greek (Windows-1253)'],
  ['windows-1255', 'Hebrew (Windows-1255)'],
  ['shift_jis', 'Japanese (Shift JIS)'],
  ['euc-kr', 'Korean (EUC-KR)'],
  ['windows-874', 'Thai (Windows-874)'],
  ['windows-1254', 'Turkish (Windows-1254)'],
  ['windows-1258', 'Vietnamese (Windows-1258)'],
  ['windows-1252', 'Western (Windows-1252)'],
  ['macintosh', 'Western (Mac Roman)'],
] as const;

/** The encoding of a file that is uploaded. The empty value leaves it to the server. */
export function EncodingField(props: NativeSelectProps): ReactNode {
  const data = ENCODINGS.map(([value, label]) => ({ value, label }));
  return <NativeSelect name="encoding" label="Encoding" data={data} {...props} />;
}
