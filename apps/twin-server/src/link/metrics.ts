import { Counter, Gauge, type Registry } from 'prom-client';
import type { Bindings } from './bindings/bindings.ts';
import type { Transport } from './broker/transport.ts';
import type { Intake } from './intake/intake.ts';
import type { SealedBinding } from './sealed/binding.ts';

interface Sources {
  readonly bindings: Bindings;
  readonly sealed: SealedBinding;
  readonly intake: Intake;
  readonly transport: Transport;
}

/** The hot path only adds to plain numbers, which are read when someone scrapes. */
export function addLinkMetrics(metrics: Registry, { bindings, sealed, intake, transport }: Sources): void {
  const registers = [metrics];
  const gauge = (name: string, help: string, read: () => number): Gauge =>
    new Gauge({
      name,
      help,
      registers,
      collect() {
        this.set(read());
      },
    });
  gauge('twinseal_broker_connected', '1 while the broker can be reached.', () => Number(transport.connected));
  gauge('twinseal_broker_clients', 'Connections to the embedded broker.', () => transport.clients ?? 0);
  gauge('twinseal_sessions', 'Sealed sessions on this server.', () => sealed.sessionCount);
  new Counter({
    name: 'twinseal_frames_received_total',
    help: 'Payloads on up topics, authentic or not.',
    registers,
    collect() {
      this.reset();
      this.inc(bindings.payloadsReceived);
    },
  });
  new Counter({
    name: 'twinseal_readings_total',
    help: 'Committed readings, by what became of them.',
    labelNames: ['result'],
    registers,
    collect() {
      this.reset();
      for (const [result, count] of Object.entries(intake.readings)) this.inc({ result }, count);
    },
  });
}
