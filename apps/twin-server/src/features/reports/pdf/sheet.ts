import type { Style, Typesetter } from './typesetter.ts';

export const COLORS = {
  text: '#1d2624',
  dim: '#5f625b',
  accent: '#0f6e6e',
  band: '#bfdcdc',
  rule: '#d9d6cc',
  fill: '#f4f2ec',
  gap: '#dcd9d0',
  alarm: '#b3261e',
  alarmFill: '#f8dcd9',
  mark: '#a86400',
};

export const STYLES = {
  title: { size: 22, color: COLORS.text, isBold: true },
  heading: { size: 13, color: COLORS.accent, isBold: true },
  label: { size: 9.5, color: COLORS.text, isBold: true },
  body: { size: 9.5, color: COLORS.text },
  note: { size: 8, color: COLORS.dim },
  cell: { size: 8, color: COLORS.text },
  head: { size: 8, color: COLORS.text, isBold: true },
  alarm: { size: 8, color: COLORS.alarm, isBold: true },
} satisfies Record<string, Style>;

/** A4, in points. */
export const PAGE = { width: 595.28, height: 841.89, left: 48, right: 547.28, top: 56, bottom: 786 };
export const WIDTH = PAGE.right - PAGE.left;

const LEADING = 1.45;
const PADDING = { x: 4, y: 1.5 };
/** A cell never outgrows a page. */
const MAX_CELL_LINES = 30;

export interface Column {
  readonly title: string;
  /** Its width, as a share of that of all columns. */
  readonly share: number;
  readonly align?: 'right';
}

export type Cell = string | { readonly text: string; readonly style: Style };

/** Pages that are filled from the top down. */
export class Sheet {
  readonly document: PDFKit.PDFDocument;
  readonly type: Typesetter;
  y = PAGE.top;
  /** What the present pages are about. It is repeated above each one that they run on to. */
  subject = '';
  readonly #footer: string;
  #pages = 0;

  constructor(document: PDFKit.PDFDocument, type: Typesetter, footer: string) {
    this.document = document;
    this.type = type;
    this.#footer = footer;
  }

  newPage(): void {
    this.document.addPage({ size: [PAGE.width, PAGE.height], margin: 0 });
    this.y = PAGE.top;
    this.#pages++;
    const fitted = (text: string): string => this.type.wrap(text, WIDTH - 60, STYLES.note)[0] ?? '';
    if (this.subject) this.type.draw(fitted(this.subject), PAGE.left, PAGE.top - 14, STYLES.note);
    this.type.draw(fitted(this.#footer), PAGE.left, PAGE.bottom + 26, STYLES.note);
  }

  /** Call last. The document must keep its pages until then. */
  numberPages(): void {
    for (let page = 0; page < this.#pages; page++) {
      this.document.switchToPage(page);
      this.type.draw(
        `Page ${page + 1} of ${this.#pages}`,
        PAGE.right,
        PAGE.bottom + 26,
        STYLES.note,
        'right',
      );
    }
  }

  /** Turns the page unless this much room is left. Returns whether it did. */
  need(height: number): boolean {
    if (this.y + height <= PAGE.bottom) return false;
    this.newPage();
    return true;
  }

  text(text: string, style: Style = STYLES.body, spaceAfter = 5): void {
    for (const line of this.type.wrap(text, WIDTH, style)) {
      this.need(style.size * LEADING);
      this.type.draw(line, PAGE.left, this.y + style.size * 1.08, style);
      this.y += style.size * LEADING;
    }
    this.y += spaceAfter;
  }

  heading(text: string): void {
    this.subject = '';
    if (!this.need(90) && this.y > PAGE.top) this.y += 12;
    this.text(text, STYLES.heading, 4);
    this.subject = text;
  }

  /** The titles are repeated on each page, below any `groups` that span them. With none, it is a plain list. */
  table(
    columns: readonly Column[],
    rows: readonly (readonly Cell[])[],
    groups: readonly Column[] = [],
  ): void {
    const drawTitles = (): void => {
      for (const some of [groups, columns].filter((each) => each.some(({ title }) => title))) {
        const titles = some.map(({ title }) => ({ text: title, style: STYLES.head }));
        this.#row(some, this.#layOut(some, titles), COLORS.fill);
      }
    };
    this.need(80);
    drawTitles();
    for (const cells of rows) {
      const row = this.#layOut(columns, cells);
      if (this.need(row.height)) drawTitles();
      this.#row(columns, row);
    }
    this.y += 10;
  }

  #layOut(columns: readonly Column[], cells: readonly Cell[]): Row {
    const unit = WIDTH / columns.reduce((sum, { share }) => sum + share, 0);
    const laidOut = columns.map(({ share }, index) => {
      const cell = cells[index] ?? '';
      const { text, style } = typeof cell === 'string' ? { text: cell, style: STYLES.cell } : cell;
      const lines = text
        .split('\n')
        .flatMap((line) => this.type.wrap(line, share * unit - 2 * PADDING.x, style));
      if (lines.length > MAX_CELL_LINES) lines.splice(MAX_CELL_LINES - 1, lines.length, '...');
      return { lines, style, width: share * unit };
    });
    const height =
      Math.max(...laidOut.map(({ lines, style }) => lines.length * style.size * LEADING)) + 2 * PADDING.y;
    return { cells: laidOut, height };
  }

  #row(columns: readonly Column[], { cells, height }: Row, fill?: string): void {
    const { document } = this;
    if (fill) document.rect(PAGE.left, this.y, WIDTH, height).fill(fill);
    let left = PAGE.left;
    for (const [index, { lines, style, width }] of cells.entries()) {
      const align = columns[index]?.align;
      const x = align === 'right' ? left + width - PADDING.x : left + PADDING.x;
      for (const [number, line] of lines.entries())
        this.type.draw(line, x, this.y + PADDING.y + style.size * (1.08 + number * LEADING), style, align);
      left += width;
    }
    this.y += height;
    document.moveTo(PAGE.left, this.y).lineTo(PAGE.right, this.y).lineWidth(0.4).stroke(COLORS.rule);
  }
}

interface Row {
  readonly cells: { readonly lines: string[]; readonly style: Style; readonly width: number }[];
  readonly height: number;
}
