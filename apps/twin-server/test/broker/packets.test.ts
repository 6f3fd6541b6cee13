import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MAX_PACKET_BYTES, PacketSplitter } from '../../src/link/broker/packets.ts';

function packet(size: number): Buffer {
  const length = size < 128 ? [size] : [(size & 127) | 128, size >> 7];
  return Buffer.from([0x30, ...length, ...Array(size).fill(size & 255)]);
}

function split(chunks: Buffer[]) {
  const packets: Buffer[] = [];
  const refused: number[] = [];
  const splitter = new PacketSplitter({
    packet: (bytes, start, _body, end) => packets.push(bytes.subarray(start, end)),
    oversized: (size) => refused.push(size),
  });
  for (const chunk of chunks) splitter.write(chunk);
  return { packets, refused };
}

test('finds the same packets wherever the stream is cut', () => {
  const sizes = fc.array(fc.oneof(fc.nat(130), fc.constant(MAX_PACKET_BYTES)), { maxLength: 6 });
  const property = fc.property(sizes, fc.integer({ min: 1, max: 140 }), (sizes, step) => {
    const stream = Buffer.concat(sizes.map(packet));
    const chunks = [];
    for (let at = 0; at < stream.length; at += step) chunks.push(stream.subarray(at, at + step));
    const hex = (packets: Buffer[]) => packets.map((bytes) => bytes.toString('hex'));
    expect(hex(split(chunks).packets)).toEqual(hex(sizes.map(packet)));
  });
  fc.assert(property, { seed: 1, numRuns: 100 });
});

test('refuses a packet by its header alone, and reads nothing after it', () => {
  const tooLarge = packet(MAX_PACKET_BYTES + 1).subarray(0, 3);
  expect(split([packet(1), tooLarge, packet(2)])).toEqual({
    packets: [packet(1)],
    refused: [MAX_PACKET_BYTES + 1],
  });
});

test('refuses a length that never ends', () => {
  expect(split([Buffer.from([0x30, 0x80, 0x80, 0x80, 0x80])]).refused).toHaveLength(1);
});
