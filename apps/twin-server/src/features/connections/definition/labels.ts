import { ApiError } from '../../../base/errors.ts';
import { quote } from '../../../base/json/keys.ts';
import type { Connection } from '../schemas.ts';

/** An acknowledgement's label, with the connection's id in place of its placeholder. */
export function resolveLabel(label: string, connectionId: string): string {
  return label.replace(/^\{\{ *connection:id *\}\}/, connectionId);
}

export function checkLabels({ id, sources, targets }: Connection): void {
  const issued = targets
    .flatMap(({ issuedAcknowledgementLabel: label }) => label ?? [])
    .filter((label) => label !== 'live-response');
  const declared = sources.flatMap(({ declaredAcks = [] }) => declaredAcks);
  for (const label of [...issued, ...declared]) {
    const resolved = resolveLabel(label, id);
    if (!resolved.startsWith(`${id}:`) || !/^[\w:-]{3,165}$/.test(resolved))
      throw invalid(`The label ${quote(label)} must look like {{connection:id}}:name.`);
  }
  if (new Set(issued.map((label) => resolveLabel(label, id))).size < issued.length)
    throw invalid('Two targets issue the same label.');
}

function invalid(message: string): ApiError {
  return new ApiError(400, 'acknowledgement:label.invalid', message);
}
