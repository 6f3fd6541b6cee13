// Provisioning a board over any serial line: node-serialport for the command, Web Serial for the dashboard.
import {
  type BoardBundle,
  checkWifi,
  type Extras,
  LEAD,
  ProvisioningError,
  requestsFor,
  type Wifi,
} from './requests.ts';

export { boardName, drawCode, drawLabel, type Label } from './label.ts';
export { checkWifi, ProvisioningError, requestsFor, type Wifi };

export const BAUD_RATE = 115_200;

export interface Patience {
  /** For one answer. A write to flash, or X25519, can take a second. */
  readonly answerMs: number;
  /** For a board to boot and answer at all. */
  readonly bootMs: number;
  /** For its restart and its first reading. */
  readonly readingMs: number;
  /** How long a refusal must last to be believed, since a first attempt to join often fails. */
  readonly refusalMs: number;
}

const PATIENCE: Patience = { answerMs: 10_000, bootMs: 30_000, readingMs: 60_000, refusalMs: 15_000 };
const POLL_MS = 250;
const TRIES = 3;
const MAX_LINE_LENGTH = 1024;

const SILENT =
  'The board does not answer. Check that it runs the Twinseal firmware and that this is its port, then press its reset button and try again.';
const SILENT_SINCE_STORING =
  'The board has stored its settings, and has stopped answering. Press its reset button: it then connects by itself.';

const PROGRESS = new Map([
  ['wifi-connecting', 'Joining the Wi-Fi network'],
  ['broker-connecting', 'Connecting to the broker'],
  ['handshake', 'Opening a sealed session'],
  ['online', 'Waiting for the first reading'],
]);

function refusalOf(state: string, { broker }: BoardBundle, ssid: string | undefined): string | undefined {
  switch (state) {
    case 'wifi-not-found':
      return `The board cannot find the Wi-Fi network "${ssid}". Check the name, and that it is on 2.4 GHz.`;
    case 'wifi-refused':
      return `The Wi-Fi network "${ssid}" turned the board away. The password is probably wrong.`;
    case 'wifi-open':
      return `The Wi-Fi network "${ssid}" is open, and a password was given. Leave the password empty.`;
    case 'wifi-locked':
      return `The Wi-Fi network "${ssid}" needs a password, and none was given.`;
    case 'wifi-unsupported':
      return `The Wi-Fi network "${ssid}" uses WEP or an enterprise login. A board joins open and WPA personal networks.`;
    case 'broker-unreachable':
      return `The board cannot reach the broker at ${new URL(broker.url).host}. Check that the server is running, that its network reaches this address, that no firewall blocks the port and, with TLS, that the bundle holds the right certificate.`;
    case 'broker-refused':
      return "The broker refused the board's login. The device may be revoked, or this bundle replaced by a newer one.";
    case 'unprovisioned':
    case 'failed':
      return 'The board cannot run with these settings. Its serial log says why.';
    default:
      return undefined;
  }
}

/** Give it everything that the port receives, a way to write, and a place to show each step. */
export class Provisioner {
  readonly #write: (text: string) => Promise<void>;
  readonly #onProgress: (step: string) => void;
  readonly #patience: Patience;
  #unfinished = '';
  #onAnswer: ((answer: string) => void) | undefined;

  constructor(
    write: (text: string) => Promise<void>,
    onProgress: (step: string) => void,
    patience: Partial<Patience> = {},
  ) {
    this.#write = write;
    this.#onProgress = onProgress;
    this.#patience = { ...PATIENCE, ...patience };
  }

  receive(text: string): void {
    const lines = (this.#unfinished + text).split(/[\r\n]/);
    this.#unfinished = (lines.pop() ?? '').slice(-MAX_LINE_LENGTH);
    for (const line of lines) {
      // A log line from another task may have begun just before the answer.
      const answer = /twinseal\/\d+ ((?:ok|error) [a-z0-9 -]{1,80})$/.exec(line)?.[1];
      if (answer !== undefined) this.#onAnswer?.(answer);
    }
  }

  /** Has the board draw a key pair, and gives the public half in hex. Any step may throw a ProvisioningError. */
  async publicKey(): Promise<string> {
    await this.#find();
    this.#onProgress('The board is making its key');
    let answer: string | undefined;
    for (let tries = 0; tries < TRIES; tries++) {
      // Noise could alter a digit, and a board with another key than the server's would never connect.
      const earlier = answer;
      answer = await this.#ask(`${LEAD}keypair`, this.#patience.answerMs);
      if (answer === earlier && answer?.startsWith('ok')) return answer.slice('ok keypair '.length);
    }
    throw new ProvisioningError(
      answer === 'error order' || answer === 'error unsupported'
        ? "The board's firmware cannot make its own key. Upload the current one."
        : `The board did not give its key (${answer?.startsWith('error') ? answer : 'no clear answer'}). Try another cable or USB port.`,
    );
  }

  /** Resolves once the board has stored its settings. */
  async store(bundle: BoardBundle, wifi: Wifi | undefined, extras?: Extras): Promise<void> {
    const requests = requestsFor(bundle, wifi, extras);
    if ('key' in bundle) await this.#find();
    this.#onProgress('Sending the settings');
    await this.#sendAll(requests);
  }

  /** Waits until the board has got as far as it can: to its set-up page, the broker, or a stored reading. */
  async awaitStart(bundle: BoardBundle, wifi: Wifi | undefined): Promise<void> {
    const withWifi = 'key' in bundle ? ['delivered'] : ['handshake', 'online', 'delivered'];
    await this.#awaitGoal(wifi ? withWifi : ['setup'], (state) => refusalOf(state, bundle, wifi?.ssid));
  }

  async #find(): Promise<void> {
    this.#onProgress('Looking for the board');
    if ((await this.#awaitState(this.#patience.bootMs)) === undefined) throw new ProvisioningError(SILENT);
  }

  /** The answer, or undefined after `waitMs`. Late answers to other requests are passed over. */
  async #ask(request: string, waitMs: number): Promise<string | undefined> {
    const verb = request.split(' ')[1];
    let timer: ReturnType<typeof setTimeout> | undefined;
    const answered = new Promise<string | undefined>((resolve) => {
      timer = setTimeout(() => resolve(undefined), waitMs);
      this.#onAnswer = (answer) => {
        if (answer.startsWith('error') || answer.split(' ')[1] === verb) resolve(answer);
      };
    });
    try {
      // The first line end finishes whatever noise the board has gathered.
      await this.#write(`\n${request}\n`);
      return await answered;
    } finally {
      clearTimeout(timer);
    }
  }

  /** The board's state, or undefined if it stays silent for `waitMs`. */
  async #awaitState(waitMs: number): Promise<string | undefined> {
    for (const deadline = performance.now() + waitMs; performance.now() < deadline; ) {
      const answer = await this.#ask(`${LEAD}status`, 2 * POLL_MS);
      if (answer?.startsWith('ok status ')) return answer.slice('ok status '.length);
      if (answer === 'error version') {
        throw new ProvisioningError(
          "The board's firmware is newer than this Twinseal. Upgrade, or flash it again.",
        );
      }
    }
    return undefined;
  }

  async #sendAll(requests: readonly string[]): Promise<void> {
    let fault: string | undefined;
    for (let tries = 0; tries < TRIES; tries++) {
      fault = await this.#send(requests);
      if (fault === undefined) return;
      // If only the commit's answer was lost, the board is now restarting.
      if ((await this.#awaitState(this.#patience.bootMs)) === undefined) break;
    }
    throw new ProvisioningError(
      fault === 'error storage'
        ? 'The board could not write to its flash. Erase it with `pio run -t erase` and flash it again.'
        : `The board did not take the settings (${fault}). Try another cable or USB port.`,
    );
  }

  async #send(requests: readonly string[]): Promise<string | undefined> {
    for (const request of requests) {
      const answer = (await this.#ask(request, this.#patience.answerMs)) ?? 'no answer';
      if (!answer.startsWith('ok')) return answer;
    }
    return undefined;
  }

  async #awaitGoal(goals: readonly string[], explain: (state: string) => string | undefined): Promise<void> {
    const deadline = performance.now() + this.#patience.readingMs;
    let [state, since] = ['', 0];
    for (;;) {
      const current = await this.#awaitState(Math.max(deadline - performance.now(), this.#patience.bootMs));
      if (current === undefined) throw new ProvisioningError(SILENT_SINCE_STORING);
      if (goals.includes(current)) return;
      if (current !== state) {
        [state, since] = [current, performance.now()];
        const step = PROGRESS.get(state);
        if (step !== undefined) this.#onProgress(step);
      }
      const refusal = explain(state);
      const isOver = performance.now() >= deadline;
      if (refusal !== undefined && (isOver || performance.now() - since >= this.#patience.refusalMs)) {
        throw new ProvisioningError(refusal);
      }
      if (isOver) throw new ProvisioningError(stalledAt(state));
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    }
  }
}

function stalledAt(state: string): string {
  if (state === 'handshake') {
    return "The board reaches the broker, but the server does not answer it. Check that the server is running and that this is the device's current bundle.";
  }
  return `The board has its settings but got no further than: ${PROGRESS.get(state) ?? state}. It keeps trying.`;
}
