import type { Needs } from '../../feature.ts';
import type { JobRecord } from '../record.ts';
import { commandTask } from './command.ts';
import { desiredTask } from './desired.ts';
import { importTask } from './import.ts';
import { revokeTask, rotateTask } from './keys.ts';
import { placeTask } from './place.ts';
import type { Task } from './task.ts';
import { typeTask } from './type.ts';

export type TaskParts = Needs<'data' | 'vault' | 'things' | 'deviceKeys' | 'enrolment' | 'commands'>;

export function taskOf(parts: TaskParts, job: JobRecord): Task {
  const { action } = job;
  switch (action.type) {
    case 'command':
      return commandTask(parts, job, action);
    case 'desired':
      return desiredTask(parts, action);
    case 'rotate':
      return rotateTask(parts, job);
    case 'import':
      return importTask(parts, job, action);
    case 'place':
      return placeTask(action.siteId);
    case 'type':
      return typeTask(action.typeId);
    case 'revoke':
      return revokeTask(parts);
  }
}
