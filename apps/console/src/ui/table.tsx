import { useWindowVirtualizer } from '@tanstack/react-virtual';
import { useEffect, useState, type ComponentProps, type ReactNode } from 'react';
import type { Paged } from '../api/hooks';
import { Button } from './button';
import { Card } from './layout';
import { Loaded } from './states';
import { RelativeTime } from './time';

export interface Column<Row> {
  header: string;
  cell(row: Row): ReactNode;
  /** A CSS width. Columns without one share what is left. */
  width?: string;
  alignEnd?: boolean;
  hideHeader?: boolean;
  hideOnPhone?: boolean;
}

/** For a row's buttons, which need no heading. */
export function actionsColumn<Row>(width: string, cell: Column<Row>['cell']): Column<Row> {
  return { header: 'Actions', hideHeader: true, alignEnd: true, width, cell };
}

export function timeColumn<Row>(header: string, timeOf: (row: Row) => string): Column<Row> {
  const cell = (row: Row): ReactNode => (
    <span className="muted">
      <RelativeTime time={timeOf(row)} />
    </span>
  );
  return { header, width: '9rem', alignEnd: true, hideOnPhone: true, cell };
}

export function statusColumn<Row>(cell: Column<Row>['cell']): Column<Row> {
  return { header: 'Status', width: '10.5rem', cell };
}

/** Rows that have an `id` need no other key. */
type Keyed<Row> = { rowKey?(row: Row): string | number } & ([Row] extends [{ id: string }]
  ? unknown
  : { rowKey: unknown });

type Props<Row> = Keyed<Row> & { columns: Column<Row>[]; empty?: ReactNode };

/** Up to here every row is in the page, where the browser's own search finds it. */
const WHOLE_UP_TO = 150;
const ROW_HEIGHT = 48;

function classOf<Row>({ alignEnd, hideOnPhone }: Column<Row>): string {
  return [alignEnd && 'end', hideOnPhone && 'not-on-phone'].filter(Boolean).join(' ');
}

/**
 * A long table draws only the rows near the window, so it belongs in a page and not in a dialog.
 * A link with the class `row-link` makes its whole row clickable.
 */
function Table<Row>(
  props: Props<Row> & { label: string; rows: Row[]; more?: Paged<Row>['more'] },
): ReactNode {
  const { label, columns, rows, rowKey = (row) => (row as { id: string }).id, empty, more } = props;
  const [body, setBody] = useState<HTMLElement | null>(null);
  const isLong = rows.length > WHOLE_UP_TO;
  const top = body ? Math.round(body.getBoundingClientRect().top + scrollY) : 0;
  const view = useWindowVirtualizer({
    count: rows.length,
    enabled: isLong,
    estimateSize: () => ROW_HEIGHT,
    overscan: 12,
    scrollMargin: top,
    useFlushSync: false,
  });
  const near = view.getVirtualItems();
  const indexes = isLong ? near.map(({ index }) => index) : [...rows.keys()];
  const above = (near[0]?.start ?? top) - top;
  const below = view.getTotalSize() - ((near.at(-1)?.end ?? top) - top);

  const isAtEnd = isLong && indexes.at(-1) === rows.length - 1;
  const load = more?.load;
  // eslint-disable-next-line react-hooks/exhaustive-deps -- once for each arrival at the end
  useEffect(() => void (isAtEnd && load?.()), [isAtEnd, rows.length]);

  if (rows.length === 0 && !more) return empty;
  return (
    <>
      <table className="table" aria-label={label} aria-rowcount={more ? -1 : rows.length + 1}>
        <thead>
          <tr aria-rowindex={1}>
            {columns.map((column) => (
              <th key={column.header} className={classOf(column)} style={{ width: column.width }}>
                <span className={column.hideHeader ? 'unseen' : undefined}>{column.header}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody ref={setBody}>
          {isLong && <tr aria-hidden style={{ height: above }} />}
          {indexes.map((index) => (
            <tr
              key={rowKey(rows[index] as Row)}
              ref={isLong ? view.measureElement : undefined}
              data-index={index}
              aria-rowindex={index + 2}
            >
              {columns.map((column) => (
                <td key={column.header} className={classOf(column)}>
                  {column.cell(rows[index] as Row)}
                </td>
              ))}
            </tr>
          ))}
          {isLong && <tr aria-hidden style={{ height: below }} />}
        </tbody>
      </table>
      <ShowMore more={more} />
    </>
  );
}

export function ShowMore({ more }: Pick<Paged<unknown>, 'more'>): ReactNode {
  if (!more) return null;
  return (
    <div className="show-more">
      <Button small busy={more.isLoading} onClick={more.load}>
        Show more
      </Button>
    </div>
  );
}

type TableCardProps<Row> = Props<Row> &
  Omit<ComponentProps<typeof Card>, 'flush'> &
  ({ title: string; label?: string } | { label: string }) &
  ({ query: Paged<Row>; rows?: never } | { rows: Row[]; query?: never });

/** A table of `rows`, or of what `usePaged` or `useAll` reads. Its title is the default label. */
export function TableCard<Row>(props: TableCardProps<Row>): ReactNode {
  const { title, children, query, rows = [], label = String(title) } = props;
  const table = (all: Row[]): ReactNode => (
    <Table<Row> {...props} label={label} rows={all} more={query?.more} />
  );
  return (
    <Card {...props} flush>
      {query ? <Loaded query={query}>{table}</Loaded> : table(rows)}
      {children}
    </Card>
  );
}
