import { IconCheck } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import classes from './Register.module.css';

const STEPS = ['Register', 'Load the bundle', 'First message'];

/** `done` is how many steps lie behind. */
export function Steps({ done }: { done: number }): ReactNode {
  return (
    <ol className={classes.steps} aria-label="Steps">
      {STEPS.map((step, index) => (
        <li
          key={step}
          data-done={index < done || undefined}
          aria-current={index === done ? 'step' : undefined}
        >
          <span>
            {index < done ? <IconCheck size={14} stroke={3} aria-label="Done:" role="img" /> : index + 1}
          </span>
          {step}
        </li>
      ))}
    </ol>
  );
}
