import { type ComponentType, lazy, type ReactNode } from 'react';
import { Route, Switch } from 'wouter';
import { NotFoundPage } from '../pages/NotFoundPage.tsx';

const PAGES: Record<string, ComponentType> = {
  '/': lazy(() => import('../pages/OverviewPage.tsx')),
  '/fleet': lazy(() => import('../pages/FleetPage.tsx')),
  '/register/:tab?': lazy(() => import('../pages/RegisterPage.tsx')),
  '/devices/:thingId/connect': lazy(() => import('../pages/ConnectPage.tsx')),
  '/devices/:thingId/:tab?': lazy(() => import('../pages/DevicePage.tsx')),
  '/security/:tab?': lazy(() => import('../pages/SecurityPage.tsx')),
  '/map': lazy(() => import('../pages/MapPage.tsx')),
  '/groups': lazy(() => import('../pages/GroupsPage.tsx')),
  '/alerts/:tab?': lazy(() => import('../pages/AlertsPage.tsx')),
  '/keys': lazy(() => import('../pages/KeysPage.tsx')),
  '/access/:tab?': lazy(() => import('../pages/AccessPage.tsx')),
  '/lab/:tab?': lazy(() => import('../pages/LabPage.tsx')),
  '/account': lazy(() => import('../pages/AccountPage.tsx')),
};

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
