// The server's layers, as docs/architecture.md describes them. Imports of types count too.
const SERVER = '^apps/twin-server/src';
const LOWEST_FIRST = ['base', 'storage', 'core', 'link', 'outbound', 'features', 'api', 'tools', 'main'];

const refuse = (name, comment, rule) => ({ name, comment, severity: 'error', ...rule });

export default {
  forbidden: [
    ...LOWEST_FIRST.slice(0, -1).map((layer, index) =>
      refuse(`${layer}-imports-upward`, 'A layer imports only itself and those below it.', {
        from: { path: `${SERVER}/${layer}/` },
        to: { path: `${SERVER}/(${LOWEST_FIRST.slice(index + 1).join('|')})/` },
      }),
    ),
    refuse('outside-the-layers', 'Every file belongs to a layer.', {
      from: {},
      to: { path: `${SERVER}/(?!(${LOWEST_FIRST.join('|')})/)` },
    }),
    refuse('folder-cycle', 'No folder imports one that leads back to it.', {
      scope: 'folder',
      from: { path: `${SERVER}/[^/]+/` },
      to: { path: `${SERVER}/[^/]+/`, circular: true },
    }),
    refuse('feature-imports-feature', 'Features meet through the change feed and the layers below.', {
      from: { path: `${SERVER}/features/([^/]+)/` },
      to: { path: `${SERVER}/features/(?!$1/)[^/]+/` },
    }),
    refuse('driver-outside-storage', 'Only storage/ talks to a database.', {
      from: { path: `${SERVER}/(?!storage/)` },
      to: { path: '/node_modules/(pg|better-sqlite3)/' },
    }),
    refuse('route-below-features', 'The rules of a lower layer add no routes.', {
      from: { path: `${SERVER}/(storage|core|link|outbound)/` },
      to: { path: `${SERVER}/base/http/app\\.ts$` },
    }),
  ],
  options: {
    parser: 'swc',
    doNotFollow: { path: '^(node_modules|packages)/' },
  },
};
