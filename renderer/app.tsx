import { KeyRound } from 'lucide-react';
import { EmptyState } from './components/empty-state.tsx';
import { useEngine, useIsTrace } from './engine/context.tsx';
import { BANNERS } from './panels/index.ts';
import { Banners } from './shell/banners.tsx';
import { useCommands } from './shell/commands.ts';
import { Dialogs } from './shell/dialogs.tsx';
import { Header } from './shell/header.tsx';
import { useOutsideRequests } from './shell/outside-requests.ts';
import { PanelBoundary } from './shell/panel-boundary.tsx';
import { usePanels } from './shell/panels.ts';
import { useShortcuts } from './shell/shortcuts.ts';
import { Sidebar } from './shell/sidebar.tsx';
import { TraceDrop } from './shell/trace-drop.tsx';
import './shell/shell.css';

export function App() {
  const { link } = useEngine();
  const { current } = usePanels();
  const isTrace = useIsTrace();
  const commands = useCommands();
  useShortcuts(commands);
  useOutsideRequests(commands);
  return (
    <div className="shell">
      <Sidebar commands={commands} />
      <main className="pane">
        <Header title={current.title} commands={commands} />
        <Banners />
        {!isTrace && BANNERS.map((Banner, index) => <Banner key={index} />)}
        {link.hasToken || isTrace ? (
          <PanelBoundary key={`${current.id} ${isTrace}`}>
            <current.View />
          </PanelBoundary>
        ) : (
          <EmptyState icon={KeyRound} title="This address has no key">
            Run <code>appglass</code> and open the whole dashboard address that it prints, with the part after{' '}
            <code>#</code>. You can drop a trace file here without one.
          </EmptyState>
        )}
      </main>
      <Dialogs commands={commands} />
      <TraceDrop />
    </div>
  );
}
