import { AppWindow, Plus, Smartphone } from 'lucide-react';
import { Fragment } from 'react';
import type { AppSummary, ConnectionState } from '../../shared/apps.ts';
import type { Entry } from '../../shared/timeline/entry.ts';
import { useEngine, useEngineState, useEntries, useIsTrace, useSelectedApp } from '../engine/context.tsx';
import { PANELS } from '../panels/index.ts';
import type { Commands } from './commands.ts';
import { CommandButton } from './header.tsx';
import { usePanels } from './panels.ts';

const STATE_TONES: Record<ConnectionState, string> = {
  connected: 'success',
  connecting: 'warning',
  disconnected: 'danger',
  yielded: 'warning',
  released: 'muted',
};
/** The panels that begin a group. */
const HEADINGS: Record<string, string> = { live: 'Watch', inspector: 'Inspect', terminals: 'Run', usage: 'Appglass' };

function AppCard({ app, build }: { app: AppSummary; build?: Entry<'build'> }) {
  const { store } = useEngine();
  const isSelected = useSelectedApp()?.id === app.id;
  const isTrace = useIsTrace();
  const Icon = app.platform === 'web' ? AppWindow : Smartphone;
  return (
    <button
      type="button"
      className="app-card"
      aria-current={isSelected}
      title={`${app.name}: ${app.reason ?? app.state}`}
      onClick={() => store.setState({ selectedApp: app.id })}
    >
      <Icon size={16} className={STATE_TONES[app.state]} aria-hidden />
      <strong className="grow">{app.name}</strong>
      <span className="grow muted small">{app.runtime ? `${app.id} · ${app.deviceName}` : 'No debuggable app'}</span>
      <span className="badges">
        <span className={`badge ${STATE_TONES[app.state]}`}>
          <span className="dot" /> {app.state}
        </span>
        {build && (
          <span className={`badge ${build.ok ? '' : 'danger'}`} title={build.detail}>
            {build.status}
          </span>
        )}
        {!isTrace && PANELS.map(({ id, AppBadge }) => AppBadge && <AppBadge key={id} app={app} />)}
      </span>
      {app.notices.map((notice) => (
        <span key={notice} className="notice warning" title={notice}>
          {notice}
        </span>
      ))}
    </button>
  );
}

export function Sidebar({ commands }: { commands: Commands }) {
  const { store } = useEngine();
  const apps = useEngineState((state) => state.apps);
  const version = useEngineState(({ hello }) => hello?.version);
  const hasDemo = useEngineState(({ demo }) => demo.status === 'running');
  const builds = useEntries('build');
  const { panels, current } = usePanels();
  return (
    <nav className="sidebar" aria-label="Appglass">
      <div className="brand">
        <i className="logo" /> <b>Appglass</b> <span className="muted">{version}</span>
      </div>
      <div className="sidebar-scroll">
        <div className="sidebar-heading">
          <span className="eyebrow grow">Apps and devices</span>
          <CommandButton command={{ ...commands.phone, icon: Plus }} />
        </div>
        <div className="app-cards">
          {apps.map((app) => (
            <AppCard key={app.id} app={app} build={builds.findLast((build) => build.app === app.id)} />
          ))}
          {!apps.length && <p className="no-apps muted small">None yet. A development build attaches by itself.</p>}
        </div>
        {panels.map(({ id, title, icon: Icon, Badge }) => (
          <Fragment key={id}>
            {HEADINGS[id] && (
              <div className="sidebar-heading">
                <span className="eyebrow">{HEADINGS[id]}</span>
              </div>
            )}
            <div className="panel-link">
              <button
                type="button"
                className="row"
                title={title}
                aria-current={id === current.id}
                onClick={() => store.setState({ panel: id })}
              >
                <Icon size={16} aria-hidden />
                <span className="grow">{title}</span>
              </button>
              {Badge && <Badge />}
            </div>
          </Fragment>
        ))}
      </div>
      <div className="sidebar-foot">
        <button
          type="button"
          className="button quiet"
          title={commands.connect.title}
          disabled={commands.connect.isDisabled}
          onClick={commands.connect.run}
        >
          <commands.connect.icon size={14} aria-hidden /> <span>{commands.connect.title}</span>
        </button>
        <span className="grow" />
        {hasDemo && <CommandButton command={commands.demo} />}
        <CommandButton command={commands.theme} />
      </div>
    </nav>
  );
}
