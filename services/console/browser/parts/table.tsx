import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import { number, t } from '../text.ts';

export interface Column<Row> {
  readonly title: string;
  readonly cell: (row: Row) => ComponentChildren;
  /** `figure` is set to the right, and `wide` takes the spare room. */
  readonly look?: string;
}

interface TableProps<Row> {
  readonly columns: readonly Column<Row>[];
  readonly rows: readonly Row[];
  readonly keyOf: (row: Row) => string | number;
}

export function Table<Row>({ columns, rows, keyOf }: TableProps<Row>): JSX.Element {
  return (
    <div class="scrolls">
      <table class="rows">
        <thead>
          <tr>
            {columns.map(({ title, look }) => (
              <th class={look}>{title}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={keyOf(row)}>
              {columns.map(({ cell, look }) => (
                <td class={look}>{cell(row)}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

interface PagerProps {
  readonly offset: number;
  readonly pageSize: number;
  readonly total: number;
  readonly onMove: (offset: number) => void;
}

export function Pager({ offset, pageSize, total, onMove }: PagerProps): JSX.Element | null {
  if (total <= pageSize) return null;
  const last = (Math.ceil(total / pageSize) - 1) * pageSize;
  const range = `${number(offset + 1)}–${number(Math.min(total, offset + pageSize))}`;
  // Not `disabled`, which would take the keyboard's focus away.
  const step = (label: string, sign: string, to: number): JSX.Element => (
    <button aria-label={label} aria-disabled={to === offset} onClick={() => onMove(to)}>
      {sign}
    </button>
  );
  return (
    <div class="pager">
      <span>{t(`${range} of ${number(total)}`, `第 ${range} 项，共 ${number(total)} 项`)}</span>
      {step(t('First page', '第一页'), '«', 0)}
      {step(t('Previous page', '上一页'), '‹', Math.max(0, offset - pageSize))}
      {step(t('Next page', '下一页'), '›', Math.min(last, offset + pageSize))}
      {step(t('Last page', '最后一页'), '»', last)}
    </div>
  );
}

const PAGE_ROWS = 15;

/** For rows that the page holds all of. */
export function PagedTable<Row>({ rows, ...table }: TableProps<Row>): JSX.Element {
  const [wanted, setOffset] = useState(0);
  const offset = wanted < rows.length ? wanted : 0;
  return (
    <>
      <Table {...table} rows={rows.slice(offset, offset + PAGE_ROWS)} />
      <Pager offset={offset} pageSize={PAGE_ROWS} total={rows.length} onMove={setOffset} />
    </>
  );
}
