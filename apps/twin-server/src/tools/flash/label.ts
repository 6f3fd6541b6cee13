// The label of a board. The dashboard uses this too.
import { encode } from 'uqr';

/** Without the characters that are mistaken for others. Twelve of them hold 58 bits. */
const ALPHABET = '23456789ABCDEFGHJKMNPQRSTVWXYZ';
const CODE_LENGTH = 12;
const QR_MM = 26;

export interface Label {
  readonly handle: string;
  readonly code: string;
  /** The dashboard's address, if the board waits to be claimed. */
  readonly dashboardUrl?: string;
  /** False for a computer, which has no network of its own. */
  readonly hasWifi: boolean;
}

export function drawCode(): string {
  const draws = Array.from(crypto.getRandomValues(new Uint32Array(CODE_LENGTH)));
  const characters = draws.map((draw) => ALPHABET.charAt(draw % ALPHABET.length));
  return characters.join('').replace(/.{4}(?=.)/g, '$&-');
}

/** As the firmware names its own network. */
export function boardName(handle: string): string {
  return `Twinseal-${handle.slice(-6)}`;
}

function qrCode(text: string, caption: string, centre: number): string {
  const { data, size } = encode(text, { ecc: 'M', border: 4 });
  const squares = data.flatMap((row, y) => row.map((isDark, x) => (isDark ? `M${x} ${y}h1v1h-1z` : '')));
  const place = `translate(${centre - QR_MM / 2} 0) scale(${QR_MM / size})`;
  return `<path transform="${place}" shape-rendering="crispEdges" d="${squares.join('')}"/>
<text x="${centre}" y="27.5" font-size="2.6">${caption}</text>`;
}

/** An SVG of 62 × 40 mm. The address goes in a QR code only, so there is no text to escape. */
export function drawLabel({ handle, code, dashboardUrl, hasWifi }: Label): string {
  const name = boardName(handle);
  const steps: [text: string, caption: string][] = [];
  // The code follows the #, which browsers do not send and servers do not log.
  if (dashboardUrl) steps.push([`${dashboardUrl.replace(/\/+$/, '')}/claim#${code}`, 'Claim it']);
  if (hasWifi) steps.push([`WIFI:T:WPA;S:${name};P:${code};;`, 'Wi-Fi: 192.168.4.1']);
  const codes = steps.map(([text, caption], index) =>
    qrCode(text, caption, (62 * (index + 0.5)) / steps.length),
  );
  return `<svg xmlns="http://www.w3.org/2000/svg" width="62mm" height="40mm" viewBox="0 0 62 40" font-family="sans-serif" text-anchor="middle">
<rect width="62" height="40" fill="#fff"/>
${codes.join('\n')}
<text x="31" y="34" font-size="4.6" font-family="monospace" font-weight="bold">${code}</text>
<text x="31" y="38" font-size="2.6">${name}</text>
</svg>
`;
}
