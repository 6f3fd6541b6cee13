import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { SignJWT } from 'jose';
import Provider from 'oidc-provider';

export const CLIENT = { id: 'twinseal', secret: 'a-client-secret' };

function newKey() {
  return { kid: randomUUID(), key: generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey };
}

/**
 * A real OpenID Connect provider on loopback, which insists on PKCE. Its login page takes any name. It is
 * `localhost`, so a browser treats it as another site than a server at 127.0.0.1.
 */
export async function startLoginProvider(serverUrl: string) {
  const groups = new Map<string, string[]>();
  let signer = newKey();
  let provider: Provider;

  const listener = createServer(async (request, response) => {
    if (!request.url.startsWith('/interaction')) return provider.callback()(request, response);
    if (request.method === 'GET') {
      const page =
        '<link rel="icon" href="data:,"><form method="post"><input name="name" aria-label="Company name"><button>Sign in</button></form>';
      return response.setHeader('content-type', 'text/html').end(page);
    }
    const accountId = new URLSearchParams(await text(request)).get('name');
    const grant = new provider.Grant({ accountId, clientId: CLIENT.id });
    grant.addOIDCScope('openid profile groups');
    const result = { login: { accountId }, consent: { grantId: await grant.save() } };
    await provider.interactionFinished(request, response, accountId ? result : { error: 'access_denied' });
  }).listen(0, '127.0.0.1');
  await once(listener, 'listening');
  const { port } = listener.address();
  const issuer = `http://localhost:${port}`;

  const configure = () =>
    new Provider(issuer, {
      clients: [
        {
          client_id: CLIENT.id,
          client_secret: CLIENT.secret,
          redirect_uris: [`${serverUrl}/api/fleet/login/company/callback`],
        },
      ],
      jwks: { keys: [{ ...signer.key.export({ format: 'jwk' }), kid: signer.kid }] },
      cookies: { keys: ['a-cookie-key'] },
      pkce: { required: () => true },
      features: { devInteractions: { enabled: false } },
      claims: { profile: ['preferred_username'], groups: ['groups'] },
      ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
      findAccount: (_context, sub) => ({
        accountId: sub,
        claims: () => ({ sub, preferred_username: sub, groups: groups.get(sub) }),
      }),
    });
  provider = configure();

  return {
    issuer,
    groups,
    /** A JWT under the provider's present key. */
    sign: (claims: object) =>
      new SignJWT({ iss: issuer, aud: CLIENT.id, exp: Date.now() / 1000 + 600, ...claims })
        .setProtectedHeader({ alg: 'RS256', kid: signer.kid })
        .sign(signer.key),
    rollKeyOver() {
      signer = newKey();
      provider = configure();
    },
    async stop() {
      listener.close().closeAllConnections();
      await once(listener, 'close');
    },
    start: () => once(listener.listen(port, '127.0.0.1'), 'listening'),
  };
}
