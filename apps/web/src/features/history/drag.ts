import type Plot from 'uplot';

const LEAST_DRAG_PX = 8;

/** Zooms by dragging a mouse or a finger. uPlot's own drag knows no touch, and fires in every chart in sync. */
export function zoomByDrag(plot: Plot, onZoom: (from: number, to: number) => void): void {
  const { over } = plot;
  let start: number | undefined;

  function xOf({ clientX }: PointerEvent): number {
    const { left, width } = over.getBoundingClientRect();
    return Math.max(0, Math.min(width, clientX - left));
  }

  function select(from: number, to: number): void {
    const area = { left: Math.min(from, to), width: Math.abs(to - from), top: 0, height: over.clientHeight };
    plot.setSelect(area, false);
  }

  function stop(): void {
    start = undefined;
    select(0, 0);
  }

  over.addEventListener('pointerdown', (event) => {
    if (event.button !== 0) return;
    start = xOf(event);
    over.setPointerCapture(event.pointerId);
  });
  over.addEventListener('pointermove', (event) => start !== undefined && select(start, xOf(event)));
  over.addEventListener('pointercancel', stop);
  over.addEventListener('pointerup', (event) => {
    const ends = [start ?? xOf(event), xOf(event)];
    const [left, right] = [Math.min(...ends), Math.max(...ends)];
    stop();
    if (right - left >= LEAST_DRAG_PX) onZoom(plot.posToVal(left, 'x'), plot.posToVal(right, 'x'));
  });
}
