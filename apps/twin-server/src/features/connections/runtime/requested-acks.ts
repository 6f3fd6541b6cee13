import type { Json } from '../../../base/json/json.ts';
import { labelsIn } from '../../../core/entities/delivery.ts';
import { type Acks, isWorthRepeating } from '../../../link/acks/acknowledgements.ts';
import { asTexts } from '../../../link/live/headers.ts';
import type { Envelope } from '../../../link/protocol/envelope.ts';
import { resolveLabel } from '../definition/labels.ts';
import { Template } from '../placeholders/template.ts';
import { type Context, OF_MESSAGE } from '../placeholders/values.ts';
import type { Source } from '../schemas.ts';

/** A source's `acknowledgementRequests`. */
export class RequestedAcks {
  readonly #labels: string[];
  readonly #filter: Template;
  readonly #qos: number;

  /** Throws for a label or a filter that is not valid. */
  constructor(connectionId: string, { acknowledgementRequests, qos = 0 }: Source) {
    const { includes = [], filter } = acknowledgementRequests ?? {};
    const labels = includes.map((label) => resolveLabel(label, connectionId));
    this.#labels = labelsIn({ includes: JSON.stringify(labels) }, 'includes');
    this.#filter = new Template(filter ? `{{ fn:default('true') | ${filter} }}` : '', OF_MESSAGE);
    this.#qos = qos;
  }

  /** Adds them to those that a command or a message requests itself. */
  addTo({ topic, status, headers }: Envelope, context: Context): void {
    if (this.#labels.length === 0 || status !== undefined || topic.criterion === 'events') return;
    const texts = asTexts(headers);
    if (this.#filter.resolve({ ...context, headers: { ...context.headers, ...texts } }) === undefined) return;
    const labels: Json = [...labelsIn(texts, 'requested-acks'), ...this.#labels];
    headers['requested-acks'] = labels;
  }

  /** Only the source's own labels count, or one message that names an unknown label would come for ever. */
  needsRedelivery(acks: Acks, { headers }: Context): boolean {
    const own = Object.entries(acks).filter(([label]) => this.#labels.includes(label));
    return this.#qos > 0 && headers['mqtt.qos'] !== '0' && isWorthRepeating(Object.fromEntries(own));
  }
}
