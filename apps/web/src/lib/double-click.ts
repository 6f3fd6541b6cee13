let hasActed = false;

/**
 * Drops the rest of a double click that is under way. By its second click the action may have ended,
 * and the button be ready again or another have moved under the pointer.
 */
export function dropSecondClick(): void {
  hasActed = true;
}

function drop(event: Event): void {
  event.preventDefault();
  event.stopPropagation();
}

function onPress(event: MouseEvent): void {
  if (event.detail === 1 && event.type === 'mousedown') hasActed = false;
  if (event.detail > 1 && hasActed) drop(event);
}

document.addEventListener('mousedown', onPress, true);
document.addEventListener('click', onPress, true);
// An Enter key that is held down would submit again and again.
document.addEventListener(
  'keydown',
  (event) =>
    event.repeat && event.key === 'Enter' && !(event.target instanceof HTMLTextAreaElement) && drop(event),
  true,
);
