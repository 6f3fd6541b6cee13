import { type ComponentType, lazy, type ReactNode, useEffect, useState } from 'react';
import { matchRoute, Route, Switch, useRouter } from 'wouter';
import { NotFoundPage } from '../pages/NotFoundPage.tsx';

type Load = () => Promise<{ default: ComponentType }>;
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

const PAGES: Record<string, Page> = {
  '/': page(() => import('../pages/OverviewPage.tsx')),
  '/fleet': page(() => import('../pages/FleetPage.tsx')),
  '/register/:tab?': page(() => import('../pages/RegisterPage.tsx')),
  '/devices/:thingId/connect': page(() => import('../pages/ConnectPage.tsx')),
  '/devices/:thingId/:tab?': page(() => import('../pages/DevicePage.tsx')),
  '/security/:tab?': page(() => import('../pages/SecurityPage.tsx')),
  '/map': page(() => import('../pages/MapPage.tsx')),
  '/groups': page(() => import('../pages/GroupsPage.tsx')),
  '/alerts/:tab?': page(() => import('../pages/AlertsPage.tsx')),
  '/keys': page(() => import('../pages/KeysPage.tsx')),
  '/access/:tab?': page(() => import('../pages/AccessPage.tsx')),
  '/lab/:tab?': page(() => import('../pages/LabPage.tsx')),
  '/account': page(() => import('../pages/AccountPage.tsx')),
};

/** Fetches the first page's script while the login is checked. True once that has ended, well or not. */
export function useFirstPage(): boolean {
  const { parser } = useRouter();
  const [isReady, setReady] = useState(false);
  useEffect(() => {
    const first = Object.entries(PAGES).find(([path]) => matchRoute(parser, path, location.pathname)[0]);
    void Promise.allSettled([first?.[1].preload()]).then(() => setReady(true));
  }, [parser]);
  return isReady;
}

export function Routes(): ReactNode {
  return (
    <Switch>
      {Object.entries(PAGES).map(([path, Content]) => (
        <Route key={path} path={path}>
          <Content />
        </Route>
      ))}
      <Route component={NotFoundPage} />
    </Switch>
  );
}
