export const DEFAULT_TOPIC_PREFIX = 'twinseal';

const HANDLE = /^[0-9a-f]{16}$/;
const AFTER_PREFIX = /^\/([0-9a-f]{2})\/\1[0-9a-f]{14}\/up$/;

export function isHandle(text: string): boolean {
  return HANDLE.test(text);
}

/** Which of the 256 partitions a device belongs to. */
export function partitionOf(handle: string): number {
  return Number.parseInt(handle.slice(0, 2), 16);
}

export function upTopic(prefix: string, handle: string): string {
  return `${prefix}/${handle.slice(0, 2)}/${handle}/up`;
}

export function downTopic(prefix: string, handle: string): string {
  return `${prefix}/${handle.slice(0, 2)}/${handle}/down`;
}

export function groupTopic(prefix: string, groupId: string): string {
  return `${prefix}/groups/${groupId}`;
}

/** The MQTT filter for the uplinks of one partition, or of all. */
export function upFilter(prefix: string, partition?: number): string {
  return `${prefix}/${partition?.toString(16).padStart(2, '0') ?? '+'}/+/up`;
}

/** The handle in an uplink topic, or undefined for any other topic. */
export function handleOfUpTopic(prefix: string, topic: string): string | undefined {
  const isOurs = topic.startsWith(prefix) && AFTER_PREFIX.test(topic.slice(prefix.length));
  return isOurs ? topic.slice(prefix.length + 4, -3) : undefined;
}
