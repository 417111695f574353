import { MonitorSmartphone } from 'lucide-react';
import { ListAndDetails, Split } from '../../components/split.tsx';
import { useWide } from '../../components/use-wide.ts';
import { useEngineState, useEntries } from '../../engine/context.tsx';
import type { Panel } from '../panel.ts';
import { CallDetails } from './call-details.tsx';
import { Feed } from './feed.tsx';
import { Filmstrip } from './filmstrip.tsx';
import { useMoment } from './moment.ts';
import { Stage } from './stage.tsx';
import { Welcome } from './welcome.tsx';
import './live.css';

function Live() {
  const isWide = useWide();
  const isBlank = useEngineState(({ apps, entries, trace }) => !apps.length && !entries.call?.length && !trace);
  const hasConnected = useEngineState(({ hello }) => hello !== undefined);
  const moment = useMoment();
  if (isBlank) return hasConnected && <Welcome />;
  return (
    <Split id="live" sizes={isWide ? [29, 71] : [36, 64]} minPx={220}>
      <>
        <Stage moment={moment} />
        <Filmstrip moment={moment} />
      </>
      <ListAndDetails id="calls" sizes={[46, 54]}>
        <Feed selectedId={moment.isPresent ? undefined : moment.call?.id} />
        {moment.call && <CallDetails call={moment.call} isLatest={moment.isPresent} />}
      </ListAndDetails>
    </Split>
  );
}

function RunningBadge() {
  const running = useEntries('call').filter(({ status, parent }) => status === 'running' && !parent).length;
  return (
    running > 0 && (
      <span className="badge accent" title="Running calls">
        {running}
      </span>
    )
  );
}

export const livePanel: Panel = { id: 'live', title: 'Live', icon: MonitorSmartphone, View: Live, Badge: RunningBadge };
