import bidiModule, { type Bidi } from 'bidi-js';
import type { Font } from 'fontkit';
import type { Fonts } from './fonts.ts';

export interface Style {
  readonly size: number;
  readonly color: string;
  readonly isBold?: boolean;
}

/** Letters of one font and one direction. */
interface Piece {
  text: string;
  readonly font: Font;
  readonly level: number;
}

// Its types describe an ES module, and Node loads the CommonJS one.
const bidi = (bidiModule as unknown as () => Bidi)();
const letters = new Intl.Segmenter('en', { granularity: 'grapheme' });
const words = new Intl.Segmenter('en', { granularity: 'word' });
const PLAIN = /^[ -~°·–]*$/;
const ONLY_INVISIBLE = /^\p{Default_Ignorable_Code_Point}+$/u;

const lettersOf = (text: string): string[] => Array.from(letters.segment(text), ({ segment }) => segment);

/** Users' text as one line, without the controls that could turn what follows it around. */
export function clean(text: string): string {
  return text
    .normalize()
    .replace(/\p{Bidi_Control}/gu, '')
    .replace(/[\p{Cc}\p{Cs}\p{Zl}\p{Zp}]+/gu, ' ');
}

/** Keeps a name that runs from right to left from taking the words and numbers around it along. */
export const isolated = (text: string): string => (PLAIN.test(text) ? text : `\u2068${clean(text)}\u2069`);

/** Sets lines of any script. PDFKit itself knows only one font and one direction at a time. */
export class Typesetter {
  readonly #document: PDFKit.PDFDocument;
  readonly #fonts: Fonts;

  constructor(document: PDFKit.PDFDocument, fonts: Fonts) {
    this.#document = document;
    this.#fonts = fonts;
  }

  width(text: string, style: Style): number {
    return this.#pieces(text, style).reduce((sum, piece) => sum + this.#widthOf(piece, style), 0);
  }

  /** `y` is the baseline, and `x` the side or middle that `align` names. */
  draw(text: string, x: number, y: number, style: Style, align: 'left' | 'center' | 'right' = 'left'): void {
    let left = align === 'left' ? x : x - this.width(text, style) / (align === 'center' ? 2 : 1);
    this.#document.fillColor(style.color);
    for (const piece of this.#pieces(text, style)) {
      const width = this.#widthOf(piece, style);
      this.#document.text(piece.text, left, y, {
        ...optionsOf(piece),
        lineBreak: false,
        baseline: 'alphabetic',
      });
      left += width;
    }
  }

  /** Breaks between words, and within one that is wider than a line. */
  wrap(text: string, width: number, style: Style): string[] {
    if (this.width(text, style) <= width) return [text];
    const lines = [''];
    const place = (part: string, canSplit: boolean): void => {
      const line = lines.at(-1) ?? '';
      if (this.width((line + part).trimEnd(), style) <= width) lines[lines.length - 1] = line + part;
      else if (canSplit && this.width(part.trimEnd(), style) > width)
        for (const piece of piecesOfWord(part)) place(piece, piece !== part);
      else lines.push(part);
    };
    for (const word of text.match(/\s*\S+\s*/g) ?? []) place(word, true);
    // A name that runs on to the next line is isolated there too.
    for (const [index, line] of lines.entries())
      if (line.lastIndexOf('\u2068') > line.lastIndexOf('\u2069') && index + 1 < lines.length)
        lines[index + 1] = `\u2068${lines[index + 1]}`;
    return lines.map((line) => line.trim()).filter(Boolean);
  }

  #widthOf(piece: Piece, { size }: Style): number {
    const document = this.#document.font(piece.font as unknown as Buffer).fontSize(size);
    return document.widthOfString(piece.text, optionsOf(piece));
  }

  /** From left to right. */
  #pieces(text: string, { isBold = false }: Style): Piece[] {
    const latin = this.#fonts.find('a', isBold);
    if (!latin || text === '') return [];
    if (PLAIN.test(text)) return [{ text, font: latin, level: 0 }];
    const { levels } = bidi.getEmbeddingLevels(text, 'ltr');
    const pieces: Piece[] = [];
    for (const { segment, index } of letters.segment(text)) {
      if (ONLY_INVISIBLE.test(segment)) continue;
      const found = this.#fonts.find(segment, isBold);
      const [font, level] = [
        found ?? latin,
        found ? (levels[index] ?? 0) : 2 * Math.ceil((levels[index] ?? 0) / 2),
      ];
      const letter = found
        ? (level % 2 === 1 && bidi.getMirroredCharacter(segment)) || segment
        : spelled(segment);
      const last = pieces.at(-1);
      if (last?.font === font && last.level === level) last.text += letter;
      else pieces.push({ text: letter, font, level });
    }
    return inVisualOrder(pieces).map(facing);
  }
}

/** PDFKit shapes word by word unless it is given features, and would then put the words of a line back to front. */
const optionsOf = ({ text }: Piece): PDFKit.Mixins.TextOptions => (PLAIN.test(text) ? {} : { features: [] });

/** A letter that no font has, such as an emoji, shows as its number. */
function spelled(letter: string): string {
  return `[U+${(letter.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0')}]`;
}

/** Chinese, Japanese and Thai have words without spaces. Anything else that is too long breaks at any letter. */
function piecesOfWord(word: string): string[] {
  const parts = Array.from(words.segment(word), ({ segment }) => segment);
  return parts.length > 1 ? parts : lettersOf(word);
}

/** Rule L2 of the Unicode bidirectional algorithm: from the highest level down, each stretch is turned around. */
function inVisualOrder(pieces: Piece[]): Piece[] {
  for (let level = Math.max(0, ...pieces.map((piece) => piece.level)); level > 0; level--) {
    for (let start = 0; start < pieces.length; start++) {
      let end = start;
      while ((pieces[end]?.level ?? 0) >= level) end++;
      pieces.splice(start, end - start, ...pieces.slice(start, end).reverse());
      start = end;
    }
  }
  return pieces;
}

/** The font takes the direction from the script, which is wrong for Arabic digits and for punctuation among Hebrew. */
function facing(piece: Piece): Piece {
  const isTurned = piece.font.layout(piece.text).direction === 'rtl';
  return isTurned === (piece.level % 2 === 1)
    ? piece
    : { ...piece, text: lettersOf(piece.text).reverse().join('') };
}
