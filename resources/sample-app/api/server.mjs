// The shop's backend. Usage: node api/server.mjs [port]
import { randomBytes } from 'node:crypto';
import http from 'node:http';
import { json } from 'node:stream/consumers';

const PRODUCTS = [
  ['Amber Tumbler', 18, '#f59e0b', 'A heavy-based glass for slow evenings.'],
  ['Cobalt Vase', 42, '#2563eb', 'Deep blue, and tall enough for tulips.'],
  ['Jade Bowl', 27, '#10b981', 'Wide and shallow, for fruit or keys.'],
  ['Rose Carafe', 35, '#f43f5e', 'Holds a litre and pours without a drip.'],
  ['Smoke Lantern', 54, '#64748b', 'Softens one candle into a whole room.'],
  ['Violet Marble Set', 12, '#8b5cf6', 'Twelve marbles, no two alike.'],
  ['Coral Coaster', 8, '#fb7185', 'Fused glass on cork feet.'],
  ['Teal Pitcher', 39, '#14b8a6', 'A pulled handle and a pinched lip.'],
  ['Honey Jar', 16, '#eab308', 'Comes with a glass dipper.'],
  ['Frost Prism', 22, '#38bdf8', 'Throws a rainbow on sunny mornings.'],
  ['Moss Terrarium', 48, '#65a30d', 'A small closed garden.'],
  ['Ember Paperweight', 19, '#ea580c', 'A spark caught in clear glass.'],
].map(([name, price, colour, description], index) => ({ id: index + 1, name, price, colour, description }));

const tokens = new Set();
let nextOrder = 1001;

/** @param {http.IncomingMessage} request @returns {Promise<[number, unknown]>} */
async function answer(request) {
  const route = `${request.method} ${request.url}`;
  const body = /** @type {{ email?: string, password?: string, items?: unknown[] }} */ (
    request.method === 'POST' ? await json(request) : {}
  );
  if (route === 'POST /session') {
    if (!body.email?.includes('@') || (body.password?.length ?? 0) < 8)
      return [401, { error: 'Use any email address and a password of 8 or more characters.' }];
    const token = randomBytes(20).toString('hex');
    tokens.add(token);
    return [200, { token, user: { email: body.email } }];
  }
  if (!tokens.has(request.headers.authorization?.replace('Bearer ', ''))) return [401, { error: 'Sign in first.' }];
  if (route === 'GET /products') return [200, { products: PRODUCTS }];
  if (route === 'POST /orders')
    return body.items?.length ? [201, { order: { id: nextOrder++ } }] : [400, { error: 'The cart is empty.' }];
  return [404, { error: `No route ${route}.` }];
}

const server = http.createServer(async (request, response) => {
  const [status, body] = await answer(request).catch(
    () => /** @type {const} */ ([400, { error: 'The body is not JSON.' }]),
  );
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
});
server.listen(Number(process.argv[2] ?? 4010), '127.0.0.1', () => {
  console.log(`listening on http://127.0.0.1:${/** @type {import('node:net').AddressInfo} */ (server.address()).port}`);
});
