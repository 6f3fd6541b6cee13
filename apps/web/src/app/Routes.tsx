import { type ComponentType, lazy, type ReactNode, useEffect, useState } from 'react';
import { matchRoute, Route, Switch, useRouter } from 'wouter';
import type { Load } from '../lib/entries.ts';
import { NotFoundPage } from '../pages/NotFoundPage.tsx';
import { PAGES } from './entries.ts';

type Page = ComponentType & { preload: Load };

/** Like `lazy`, but a page that is there already never suspends, which React would hold for 300 ms. */
function page(load: Load): Page {
  let loaded: ComponentType | undefined;
  const preload: Load = async () => {
    loaded = (await load()).default;
    return { default: loaded };
  };
  const Lazy = lazy(preload);
  function Content(): ReactNode {
    const [Chosen] = useState(() => loaded ?? Lazy);
    return <Chosen />;
  }
  return Object.assign(Content, { preload });
}

const ROUTES = PAGES.map(([path, load]) => [path, page(load)] as const);

/** Fetches the first page's script while the login is checked. True once that has ended, well or not. */
export function useFirstPage(): boolean {
  const { parser } = useRouter();
  const [isReady, setReady] = useState(false);
  useEffect(() => {
    const first = ROUTES.find(([path]) => matchRoute(parser, path, location.pathname)[0]);
    void Promise.allSettled([first?.[1].preload()]).then(() => setReady(true));
  }, [parser]);
  return isReady;
}

export function Routes(): ReactNode {
  return (
    <Switch>
      {ROUTES.map(([path, Content]) => (
        <Route key={path} path={path}>
          <Content />
        </Route>
      ))}
      <Route component={NotFoundPage} />
    </Switch>
  );
}
