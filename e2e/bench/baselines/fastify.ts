import fastify from 'fastify';

const thing: unknown = JSON.parse(process.argv[3] ?? '');
await fastify()
  .get('/api/2/things/:thingId', () => thing)
  .listen({ port: Number(process.argv[2]), host: '127.0.0.1' });
