import { Button, Checkbox, Group, NativeSelect, Text } from '@mantine/core';
import { IconFileSpreadsheet } from '@tabler/icons-react';
import { useMutation } from '@tanstack/react-query';
import type { ImportOptions, ImportPreview } from '@twinseal/server/api/devices';
import { type ReactNode, useState } from 'react';
import { request, requestOnce, urlOf } from '../../lib/api.ts';
import type { Fields } from '../../lib/form.ts';
import { count } from '../../lib/format.ts';
import { openJob } from '../../lib/jobs.ts';
import { useAction } from '../../lib/query.ts';
import { useSites } from '../../lib/sites.ts';
import { SUITES } from '../../lib/suites.ts';
import { BrokerField } from '../../ui/BrokerField.tsx';
import { DataTable } from '../../ui/DataTable.tsx';
import { EncodingField } from '../../ui/EncodingField.tsx';
import { Form } from '../../ui/Form.tsx';
import { ErrorNote, Note } from '../../ui/Note.tsx';
import { Columns } from '../../ui/Page.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { SiteField } from '../../ui/SiteSelect.tsx';
import { Tag } from '../../ui/Tag.tsx';
import { TypeField } from '../../ui/TypeSelect.tsx';
import classes from './Register.module.css';
import { SuiteField } from './SuiteField.tsx';

const MAX_COLUMNS = 4;
const DELIMITERS = new Map([
  [',', 'commas'],
  [';', 'semicolons'],
  ['\t', 'tabs'],
]);

/** The bytes go up as they are: the server turns them into text. */
function upload(bytes: ArrayBuffer): RequestInit {
  return { method: 'POST', body: bytes, headers: { 'content-type': 'text/csv' } };
}

interface Chosen {
  name: string;
  /** What was previewed is what gets registered, even if the file changes on disk. */
  bytes: ArrayBuffer;
  options: ImportOptions;
}

interface Inspected extends Chosen {
  preview: ImportPreview;
}

async function inspect(chosen: Chosen): Promise<Inspected> {
  const query = { ...chosen.options, preview: true };
  const answer = await request(urlOf('POST', '/api/fleet/devices/import', { query }), upload(chosen.bytes));
  return { ...chosen, preview: await answer.json() };
}

function HowToRead(props: {
  options: ImportOptions;
  preview: ImportPreview | undefined;
  onChange(options: ImportOptions): void;
}): ReactNode {
  const { options, preview, onChange } = props;
  const hasSites = useSites().some(({ mayPlace }) => mayPlace);
  const isAssumed = !options.encoding && preview?.encoding.startsWith('utf-') === false;
  return (
    <Panel title="How to read the file">
      <EncodingField
        maw={320}
        value={options.encoding ?? ''}
        onChange={({ target }) =>
          onChange({ siteId: options.siteId, typeId: options.typeId, encoding: target.value })
        }
      />
      {isAssumed && (
        <Note tone="warn" title="The file is not Unicode, and is taken for Western.">
          If letters in the preview look wrong, choose its encoding.
        </Note>
      )}
      {hasSites && (
        <Group align="flex-start">
          <SiteField
            description="For rows that name none."
            value={options.siteId ?? ''}
            onChange={({ target }) => onChange({ ...options, siteId: target.value })}
          />
          <NativeSelect
            label="Column that names the site"
            description="By its ID or its name."
            data={[{ value: '', label: 'None' }, ...(preview?.columns ?? [])]}
            value={options.siteColumn ?? ''}
            onChange={({ target }) => onChange({ ...options, siteColumn: target.value })}
          />
        </Group>
      )}
      <TypeField
        maw={320}
        value={options.typeId ?? ''}
        onChange={({ target }) => onChange({ ...options, typeId: target.value || undefined })}
      />
      {preview && preview.numericColumns.length > 0 && (
        <Checkbox.Group
          label="Store as numbers"
          description="Numbers can be compared in searches and rules. Text keeps the zeros of 007."
          value={options.numberColumns ?? []}
          onChange={(numberColumns) => onChange({ ...options, numberColumns })}
        >
          <Group mt="xs">
            {preview.numericColumns.map((column) => (
              <Checkbox key={column} value={column} label={column} />
            ))}
          </Group>
        </Checkbox.Group>
      )}
    </Panel>
  );
}

function Problems({ preview: { problems, problemCount } }: Inspected): ReactNode {
  return (
    <Panel
      title={`${count(problemCount, 'problem')} to mend`}
      hint="Nothing has been registered. Mend the file and choose it again."
      flush
    >
      <DataTable
        label="Problems"
        rows={problems}
        rowKey={({ row, message }) => `${row} ${message}`}
        narrow
        columns={[
          { title: 'Row', tight: true, cell: ({ row }) => row },
          { title: 'Problem', cell: ({ message }) => message },
        ]}
      />
    </Panel>
  );
}

function Rows({ name, options, preview }: Inspected): ReactNode {
  const { rows, encoding, delimiter } = preview;
  const columns = preview.columns.filter((column) => column !== options.siteColumn);
  const site = { title: 'Goes to site', cell: ({ siteId }: ImportPreview['rows'][number]) => siteId };
  const read = `${name}, read as ${encoding} with ${DELIMITERS.get(delimiter) ?? delimiter}.`;
  const others =
    columns.length > MAX_COLUMNS ? ` Also imported: ${columns.slice(MAX_COLUMNS).join(', ')}.` : '';
  return (
    <Panel
      title={preview.count > rows.length ? `Preview of the first ${rows.length}` : 'Preview'}
      hint={read + others}
      flush
    >
      <DataTable
        label="Devices in the file"
        rows={rows}
        rowKey={({ row }) => row}
        columns={[
          { title: 'Row', tight: true, cell: ({ row }) => row },
          {
            title: 'Thing ID',
            cell: ({ thingId, exists }) => (
              <>
                <b>{thingId}</b> {exists && <Tag tone="calm" label="Twin exists" />}
              </>
            ),
          },
          ...(rows.some(({ siteId }) => siteId) ? [site] : []),
          ...columns.slice(0, MAX_COLUMNS).map((title) => ({
            title,
            cell: ({ attributes }: ImportPreview['rows'][number]) => attributes[title],
          })),
        ]}
      />
    </Panel>
  );
}

function Confirm({ bytes, options, preview }: Inspected): ReactNode {
  const devices = count(preview.count, 'device');
  const register = useAction(async (fields: Fields) => {
    const query = {
      ...options,
      suite: fields.choice('suite', SUITES),
      brokerUrl: fields.changed('brokerUrl'),
    };
    const answer = await requestOnce(urlOf('POST', '/api/fleet/jobs/import', { query }), upload(bytes));
    openJob(await answer.json(), { savesBundles: true });
  });
  const submit = (
    <Button type="submit" loading={register.isPending}>
      Register {devices} and download bundles
    </Button>
  );
  return (
    <Panel title="Register" hint="It goes on if you leave. The bundles can be downloaded again under Jobs.">
      <Form onSubmit={register.mutate} error={register.error} footer={submit}>
        <BrokerField />
        <SuiteField />
      </Form>
    </Panel>
  );
}

export function Import(): ReactNode {
  // The last preview keeps the choices in place while the next one is on its way.
  const [last, setLast] = useState<ImportPreview>();
  const inspection = useMutation({
    mutationFn: inspect,
    onSettled: (inspected) => setLast(inspected?.preview),
  });
  const { data } = inspection;
  // The mutation's own variables arrive a moment later, during which a control would jump back.
  const [chosen, setChosen] = useState<Chosen>();
  const read = (next: Chosen): void => {
    setChosen(next);
    inspection.mutate(next);
  };
  const choose = async (file: File): Promise<void> => {
    setLast(undefined);
    read({ name: file.name, bytes: await file.arrayBuffer(), options: {} });
  };
  return (
    <>
      <label className={classes.drop}>
        <IconFileSpreadsheet size={30} stroke={1.5} aria-hidden />
        <b>{inspection.isPending ? 'Reading the file…' : 'Choose a CSV file, or drop it here'}</b>
        <Text span size="sm" c="dimmed">
          It needs a column <code>thingId</code>. Other columns become attributes. Any spreadsheet's CSV will
          do.
        </Text>
        <input
          type="file"
          accept=".csv,.tsv,.txt,text/csv"
          onChange={({ target }) => {
            if (target.files?.[0]) void choose(target.files[0]);
            // Lets the same file be chosen again once it is mended.
            target.value = '';
          }}
        />
      </label>
      <ErrorNote error={inspection.error} />
      {chosen && (
        <HowToRead
          options={chosen.options}
          preview={data?.preview ?? last}
          onChange={(options) => read({ ...chosen, options })}
        />
      )}
      {data && (
        <Columns
          aside={data.preview.problemCount > 0 ? <Problems {...data} /> : <Confirm {...data} />}
          asideFirst
        >
          <Rows {...data} />
        </Columns>
      )}
    </>
  );
}
