import { createRoot } from 'react-dom/client';
import './styles/base.css';
import { App } from './app.tsx';
import { EngineProvider } from './engine/context.tsx';
import { EngineLink } from './engine/link.ts';

// A new token in the address is a new engine, and a change of fragment alone loads nothing.
addEventListener('hashchange', () => location.reload());

const root = document.getElementById('root');
if (root) {
  createRoot(root).render(
    <EngineProvider link={new EngineLink(location.hash.slice(1))}>
      <App />
    </EngineProvider>,
  );
}
