const NAME = 'twinseal_http_request_duration_seconds';
const BOUNDS = [0.001, 0.005, 0.025, 0.1, 0.5, 2.5, Number.POSITIVE_INFINITY];

interface Series {
  readonly labels: { readonly method: string; readonly route: string; readonly status: number };
  /** The requests that took at most each of `BOUNDS`, and longer than the one before. */
  readonly counts: number[];
  seconds: number;
}

interface Sample {
  readonly metricName: string;
  readonly labels: object;
  readonly value: number;
}

/** A histogram for prom-client's registry. The library's own spells out and checks the labels for each request. */
export class RequestDurations {
  readonly name = NAME;
  readonly #byRoute = new Map<string, Series[]>();

  observe(method: string, route: string, status: number, seconds: number): void {
    const known = this.#byRoute.get(route) ?? [];
    let series = known.find(({ labels }) => labels.method === method && labels.status === status);
    if (!series) {
      series = { labels: { method, route, status }, counts: BOUNDS.map(() => 0), seconds: 0 };
      this.#byRoute.set(route, [...known, series]);
    }
    const bucket = BOUNDS.findIndex((bound) => seconds <= bound);
    series.counts[bucket] = (series.counts[bucket] ?? 0) + 1;
    series.seconds += seconds;
  }

  async get(): Promise<{ name: string; help: string; type: string; values: Sample[] }> {
    const help = 'Time to answer a request, by the pattern of its route';
    return {
      name: NAME,
      help,
      type: 'histogram',
      values: [...this.#byRoute.values()].flat().flatMap(samplesOf),
    };
  }
}

function samplesOf({ labels, counts, seconds }: Series): Sample[] {
  let total = 0;
  const buckets = BOUNDS.map((bound, index) => {
    total += counts[index] ?? 0;
    const le = Number.isFinite(bound) ? bound : '+Inf';
    return { metricName: `${NAME}_bucket`, labels: { le, ...labels }, value: total };
  });
  return [
    ...buckets,
    { metricName: `${NAME}_sum`, labels, value: seconds },
    { metricName: `${NAME}_count`, labels, value: total },
  ];
}
