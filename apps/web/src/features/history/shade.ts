import { GAP_WORDS } from '@twinseal/server/api/gap-words';
import type { Gap } from '@twinseal/server/api/series';
import Plot from 'uplot';

/** Shades each gap, and names its cause where that fits. */
export function shadeGaps(plot: Plot, gaps: readonly Gap[], color: string): void {
  const { ctx: context, bbox } = plot;
  const xOf = (time: number): number =>
    Math.min(Math.max(plot.valToPos(time, 'x', true), bbox.left), bbox.left + bbox.width);
  context.save();
  Object.assign(context, {
    fillStyle: color,
    font: `${11 * Plot.pxRatio}px "Instrument Sans"`,
    textAlign: 'center',
    textBaseline: 'top',
  });
  for (const { from, to, cause } of gaps) {
    const [left, right, { name }] = [xOf(from), xOf(to), GAP_WORDS[cause]];
    context.globalAlpha = 0.16;
    context.fillRect(left, bbox.top, Math.max(Plot.pxRatio, right - left), bbox.height);
    context.globalAlpha = 1;
    if (context.measureText(name).width < right - left)
      context.fillText(name, (left + right) / 2, bbox.top + 4 * Plot.pxRatio);
  }
  context.restore();
}
