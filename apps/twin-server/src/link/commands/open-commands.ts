import { partitionOf } from '@twinseal/envelope';
import type { Foundation } from '../../storage/foundation.ts';
import { commandLogs, commandRecords, type DeviceCommand, isOpen, openByHandle } from './record.ts';

/** The queued and sent commands of this server's devices. */
export class OpenCommands {
  /** By handle, then by id, oldest first. */
  readonly byHandle = new Map<string, Map<string, DeviceCommand>>();
  readonly #parts: Pick<Foundation, 'data' | 'cluster'>;
  /** This server's partitions whose stored commands have yet to be read. */
  readonly #unread: Set<number>;
  /** Those that are being read, and have not been lost since that began. */
  #reading = new Set<number>();

  constructor(parts: Pick<Foundation, 'data' | 'cluster'>) {
    this.#parts = parts;
    this.#unread = new Set(parts.cluster.partitions);
    parts.cluster.onHandover((gained, lost) => {
      for (const partition of gained) this.#unread.add(partition);
      for (const partition of lost) {
        this.#unread.delete(partition);
        this.#reading.delete(partition);
      }
      for (const handle of this.byHandle.keys()) if (!this.#owns(handle)) this.byHandle.delete(handle);
    });
  }

  /** None until the older ones are known too, so that they keep their order. */
  of(handle: string): Iterable<DeviceCommand> {
    const commands = this.byHandle.get(handle);
    return commands && !this.#unread.has(partitionOf(handle)) ? commands.values() : [];
  }

  /** Takes in a command's new state, which is undefined if it is gone. */
  update({ id, handle }: Pick<DeviceCommand, 'id' | 'handle'>, command: DeviceCommand | undefined): void {
    const commands = this.byHandle.get(handle) ?? new Map<string, DeviceCommand>();
    if (command && isOpen(command) && this.#owns(handle)) commands.set(id, command);
    else commands.delete(id);
    if (commands.size > 0) this.byHandle.set(handle, commands);
    else this.byHandle.delete(handle);
  }

  /** Reads the commands of the partitions that this server has gained. Returns the handles that have some. */
  async readGained(): Promise<string[]> {
    const { data } = this.#parts;
    const partitions = new Set(this.#unread);
    if (partitions.size === 0) return [];
    this.#reading = partitions;
    const isGained = ({ handle }: Pick<DeviceCommand, 'handle'>): boolean =>
      partitions.has(partitionOf(handle));
    for await (const page of data.scan(commandRecords, { index: openByHandle })) {
      const thingIds = new Set(page.flatMap(({ value }) => (isGained(value) ? value.thingId : [])));
      const stored = await data.read((reader) =>
        [...thingIds]
          .flatMap((thingId) => reader.get(commandLogs, thingId) ?? [])
          .flatMap((id) => reader.get(commandRecords, id) ?? []),
      );
      for (const command of stored.filter(isGained)) {
        // Each goes to the end in turn, which puts them in the order of their thing's log.
        this.update(command, undefined);
        this.update(command, command);
      }
    }
    for (const partition of partitions) this.#unread.delete(partition);
    return [...this.byHandle.keys()].filter((handle) => isGained({ handle }));
  }

  #owns(handle: string): boolean {
    return this.#parts.cluster.partitions.has(partitionOf(handle));
  }
}
