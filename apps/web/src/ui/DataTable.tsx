import type { Key, ReactNode } from 'react';
import classes from './DataTable.module.css';

export interface Column<Row> {
  /** Empty for a column of buttons. */
  title: string;
  cell: (row: Row) => ReactNode;
  /** Keep each cell on one line. */
  tight?: boolean;
}

interface DataTableProps<Row> {
  label: string;
  rows: readonly Row[];
  rowKey: (row: Row) => Key;
  columns: Column<Row>[];
  empty?: ReactNode;
  /** It fits a phone as it is, and needs no cards. */
  narrow?: boolean;
}

/** A plain table. In a narrow space each row becomes a card, so nothing scrolls sideways. */
export function DataTable<Row>({
  label,
  rows,
  rowKey,
  columns,
  empty,
  narrow,
}: DataTableProps<Row>): ReactNode {
  if (rows.length === 0) return empty;
  return (
    <div className={narrow ? undefined : classes.frame}>
      <table className={classes.table} aria-label={label}>
        <thead>
          <tr>{columns.map(({ title }) => (title ? <th key={title}>{title}</th> : <td key={title} />))}</tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={rowKey(row)}>
              {columns.map(({ title, cell, tight }) => (
                <td key={title} data-title={title} data-tight={tight}>
                  <div>{cell(row)}</div>
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
