import { readFile } from 'node:fs/promises';
import { create, type Font } from 'fontkit';
import { decompress } from 'wawoff2';
import { shippedPath } from '../../../base/paths.ts';

/** An entry of `dist/fonts/index.json`. */
export interface FontFile {
  readonly file: string;
  /** As in CSS, such as `U+0301,U+0400-045F`. */
  readonly ranges: string;
  readonly isBold: boolean;
}

/** Such as a joiner. A font shapes with one whether or not it has a glyph for it. */
const INVISIBLE = /\p{Default_Ignorable_Code_Point}/u;

function patternOf(ranges: string): RegExp {
  const items = ranges.split(',').map((range) =>
    range
      .trim()
      .slice(2)
      .replace(/[0-9a-f]+/gi, '\\u{$&}'),
  );
  return new RegExp(`[${items.join('')}]`, 'u');
}

const has = (font: Font, character: string): boolean =>
  font.hasGlyphForCodePoint(character.codePointAt(0) ?? 0);

/** Those of the Noto fonts that a text needs. */
export class Fonts {
  readonly #regular: Font[] = [];
  readonly #bold: Font[] = [];

  static async load(text: string): Promise<Fonts> {
    const fonts = new Fonts();
    const index: FontFile[] = JSON.parse(await readFile(shippedPath('dist', 'fonts', 'index.json'), 'utf8'));
    const all = [...new Set(`a${text.normalize()}`)];
    for (const { file, ranges, isBold } of index) {
      const [list, pattern] = [isBold ? fonts.#bold : fonts.#regular, patternOf(ranges)];
      if (!all.some((character) => pattern.test(character) && !list.some((font) => has(font, character))))
        continue;
      // A part of a font can be embedded only from its unpacked form.
      const font = create(
        Buffer.from(await decompress(await readFile(shippedPath('dist', 'fonts', file)))),
      ) as Font;
      list.push('wght' in font.variationAxes ? font.getVariation({ wght: 400 }) : font);
    }
    return fonts;
  }

  /** The first font that has a letter with all its marks. Only Latin, Greek and Cyrillic come in bold. */
  find(letter: string, isBold: boolean): Font | undefined {
    const needed = [...letter].filter((character) => !INVISIBLE.test(character));
    return [...(isBold ? this.#bold : []), ...this.#regular].find((font) =>
      needed.every((character) => has(font, character)),
    );
  }
}
