import type { CrashView } from '@twinseal/server/api/diagnostics';
import type { ReactNode } from 'react';
import classes from './Diagnostics.module.css';

type Crash = Pick<CrashView, 'cause' | 'build' | 'backtrace'> & Partial<Pick<CrashView, 'registers'>>;

export function Backtrace({
  crash: { cause, build, backtrace, registers = {} },
}: {
  crash: Crash;
}): ReactNode {
  const values = Object.entries(registers).map(([name, value]) => `${name}=${value}`);
  return (
    <details className={classes.crash}>
      <summary>{cause}</summary>
      <pre className={classes.frames}>
        {[...(build ? [`Build ${build}`] : []), ...backtrace, values.join('  ')].join('\n')}
      </pre>
    </details>
  );
}
