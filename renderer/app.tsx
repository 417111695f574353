import { useEngine, useEngineState, useSelectedApp } from './engine/context.tsx';
import { PANELS } from './panels/index.ts';

export function App() {
  const { store } = useEngine();
  const apps = useEngineState((state) => state.apps);
  const panelId = useEngineState((state) => state.panel);
  const selected = useSelectedApp();
  const panel = PANELS.find(({ id }) => id === panelId);
  return (
    <div className="shell">
      <nav className="sidebar" aria-label="Appglass">
        {apps.map((app) => (
          <button
            key={app.id}
            className="row"
            aria-current={app === selected}
            onClick={() => store.setState({ selectedApp: app.id })}
          >
            <span className="grow">{app.name}</span>
            <span className="badge">{app.state}</span>
          </button>
        ))}
        {PANELS.map(({ id, title, icon: Icon }) => (
          <button key={id} className="row" aria-current={id === panelId} onClick={() => store.setState({ panel: id })}>
            <Icon size={16} aria-hidden /> {title}
          </button>
        ))}
      </nav>
      <main className="pane">
        {PANELS.map(({ id, Banner }) => Banner && <Banner key={id} />)}
        {panel && <panel.View />}
      </main>
    </div>
  );
}
