import { FlaskConical } from 'lucide-react';
import type { MocksOfDevice } from '../../../shared/dashboard/network.ts';
import { describeCondition, isActive } from '../../../shared/network/mock.ts';
import { plural } from '../../components/format.ts';
import { useEngine, useEngineState } from '../../engine/context.tsx';
import { useAttempt } from '../../engine/use-attempt.ts';
import { useLive } from './use-live.ts';

function DeviceBanner({ device: { rules, condition, deviceName, apps } }: { device: MocksOfDevice }) {
  const { store } = useEngine();
  const isOnMocks = useEngineState(({ panel }) => panel === 'mocks');
  const { problem, attempt, callTool } = useAttempt();
  const active = rules.filter(isActive);
  if (!active.length && !condition) return null;
  const what = [
    active.length && `${plural(active.length, 'mock')} active`,
    condition && `network simulated as ${describeCondition(condition)}`,
  ]
    .filter(Boolean)
    .join(', ');
  async function switchOff(): Promise<void> {
    if (active.length) await callTool('edit_mocks', { action: 'off', ids: active.map(({ id }) => id) });
    if (condition) await callTool('network_condition', { mode: 'normal', device: apps[0] });
  }
  return (
    <div className="banner warning" role="status">
      <FlaskConical size={15} aria-hidden />
      <span className="grow">{problem ?? `${deviceName}: ${what}`}</span>
      {!isOnMocks && (
        <button
          type="button"
          className="button"
          onClick={() => store.setState({ panel: 'mocks', selectedApp: apps[0] })}
        >
          Show mocks
        </button>
      )}
      <button type="button" className="button" onClick={() => attempt(switchOff)}>
        Switch all off
      </button>
    </div>
  );
}

/** A forgotten mock looks exactly like a bug, so it shows on every panel. */
export function MockBanner() {
  const devices = useLive('mocks');
  return devices?.map((device) => <DeviceBanner key={device.apps[0]} device={device} />);
}
