import { ApiError } from '../../../base/errors.ts';
import { quote } from '../../../base/json/keys.ts';
import { isLabel, LIVE_RESPONSE } from '../../../core/entities/delivery.ts';
import type { Connection, Source, Target } from '../schemas.ts';

/** An acknowledgement's label, with the connection's id in place of its placeholder. */
export function resolveLabel(label: string, connectionId: string): string {
  return label.replace(/^\{\{ *connection:id *\}\}/, connectionId);
}

/** The custom labels that targets issue. */
export function issuedLabels(connectionId: string, targets: readonly Target[]): string[] {
  return targets.flatMap(({ issuedAcknowledgementLabel: label }) =>
    label === undefined || label === LIVE_RESPONSE ? [] : resolveLabel(label, connectionId),
  );
}

export function declaredLabels(connectionId: string, sources: readonly Source[]): string[] {
  return sources
    .flatMap(({ declaredAcks = [] }) => declaredAcks)
    .map((label) => resolveLabel(label, connectionId));
}

export function checkLabels({ id, sources, targets }: Connection): void {
  const issued = issuedLabels(id, targets);
  for (const label of [...issued, ...declaredLabels(id, sources)]) {
    if (!label.startsWith(`${id}:`) || !isLabel(label))
      throw invalid(`The label ${quote(label)} must look like {{connection:id}}:name.`);
  }
  if (new Set(issued).size < issued.length) throw invalid('Two targets issue the same label.');
}

function invalid(message: string): ApiError {
  return new ApiError(400, 'acknowledgement:label.invalid', message);
}
