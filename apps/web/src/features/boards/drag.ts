import type { PointerEvent as ReactPointerEvent } from 'react';

export const ARROWS: Record<string, [across: number, down: number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/** Tells how far the pointer is from where it was pressed, in pixels, until it is let go. Escape takes it back. */
export function followDrag(
  press: ReactPointerEvent<HTMLElement>,
  onMove: (across: number, down: number) => void,
  onEnd?: () => void,
): void {
  if (press.button !== 0) return;
  const dragging = new AbortController();
  const options = { signal: dragging.signal, capture: true };
  function end(): void {
    dragging.abort();
    onEnd?.();
  }
  function cancel(): void {
    onMove(0, 0);
    end();
  }
  press.currentTarget.setPointerCapture(press.pointerId);
  addEventListener(
    'pointermove',
    ({ pageX, pageY }) => onMove(pageX - press.pageX, pageY - press.pageY),
    options,
  );
  addEventListener('pointerup', end, options);
  addEventListener('pointercancel', cancel, options);
  addEventListener('keydown', ({ key }) => key === 'Escape' && cancel(), options);
}
