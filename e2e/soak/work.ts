import { FOUND_SECRET, SECRET } from './world.ts';

const device = 'a1';

/** A credential as programs print it. Nobody tells the engine of these, and each has a value of its own. */
const PRINTED = [
  (value) => `> Cookie: theme=dark; session=${value}`,
  (value) => `https://cdn.example.com/a.png?X-Amz-Signature=${value}`,
  (value) => `GET /login?next=%2Fcb%3Ftoken%3D${value}`,
  (value) => `SECRET_KEY_BASE=${value}`,
  (value) => `deploy --token ${value}`,
  (value) => `<Password>${value}</Password>`,
  (value) => `{token: {access: "${value}"}}`,
];
const printed = (n) => PRINTED[n % PRINTED.length](`${FOUND_SECRET}x${n}`);
/** In base64, so that only the program's output holds it, and not the call that starts the program. */
const disguised = (text) => Buffer.from(text).toString('base64');

/**
 * The mix of calls, as [weight, job]. `n` is unique to each job. `call` gives a result's text, or undefined when the
 * tool said that it failed, which is always allowed; `claim` notes a success that something else must bear out.
 */
export const JOBS = [
  [
    20,
    async ({ call, expectText }) =>
      expectText(
        await call('get_screen_state', { device }),
        /Add \d+|nothing is rendered|accessibility|Unable to load/,
      ),
  ],
  [
    12,
    async ({ call, expectText, n }) =>
      expectText(
        await call('execute_in_app', { device, expression: `await Promise.resolve(${n} * 3)` }),
        new RegExp(`^${n * 3}$|still pending`),
      ),
  ],
  [
    15,
    async ({ call, claim, n }) => {
      if (
        (await call('execute_in_app', {
          device,
          expression: `console.log('soak-${n}', { token: '${SECRET}' }, atob('${disguised(printed(n))}')); ${n}`,
        })) === String(n)
      )
        claim('log', n);
    },
  ],
  [
    4,
    async ({ call, claim, n }) => {
      if (/onPress ran/.test(await call('tap', { device, testID: 'add' }))) claim('press', n);
    },
  ],
  [
    2,
    async ({ call, claim, n }) => {
      if (
        /read back exactly/.test(await call('input_text', { device, testID: 'field', text: `t${n}.`, replace: true }))
      )
        claim('text', n);
    },
  ],
  [
    5,
    ({ call, world, n }) =>
      call('app_request', {
        device,
        method: 'GET',
        url: `${world.project.api.url}/products?n=${n}`,
        headers: { authorization: `Bearer ${SECRET}` },
      }),
  ],
  [8, ({ call }) => call('get_logs', { maxLogs: 20 })],
  [5, ({ call }) => call('get_network_requests', { maxRequests: 10 })],
  [3, ({ call }) => call('get_apps')],
  [3, ({ call }) => call('find_components', { device, pattern: 'Row' })],
  [2, ({ call }) => call('get_bundle_status')],
  [1, ({ call }) => call('screenshot', { device })],
  [
    7,
    async ({ call, expectText, world, n }) =>
      expectText(
        await call('execute_in_app', { device: world.pageApp, expression: `${n} + 1` }),
        new RegExp(`^${n + 1}$`),
      ),
  ],
  [
    4,
    async ({ call, expectText, world, n }) =>
      expectText(
        await call('execute_in_app', { device: world.dartApp, expression: `${n} + 2` }),
        new RegExp(`^${n + 2}$`),
      ),
  ],
  [
    3,
    async ({ call, expectText, n }) => {
      const { session_id } = JSON.parse(
        await call('rc_start', {
          command: 'sh',
          args: ['-c', `echo ${disguised(printed(n))} | base64 -d; echo; echo ${SECRET} out-$((${n} + 3)); cat`],
        }),
      );
      expectText(await call('rc_wait_for', { session_id, pattern: `out-${n + 3}` }), /"matched":true/);
      await call('rc_stop', { session_id, remove: true });
    },
  ],
];
