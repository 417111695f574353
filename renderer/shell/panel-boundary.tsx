import { TriangleAlert } from 'lucide-react';
import { Component, type ReactNode } from 'react';
import { EmptyState } from '../components/empty-state.tsx';

/** Keeps a panel that throws from taking the Pause button with it. */
export class PanelBoundary extends Component<{ children: ReactNode }, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error) {
    return { error };
  }

  override render() {
    const { error } = this.state;
    if (!error) return this.props.children;
    const retry = (
      <button type="button" className="button" onClick={() => this.setState({ error: undefined })}>
        Try again
      </button>
    );
    return (
      <EmptyState icon={TriangleAlert} title="This panel could not be drawn" actions={retry}>
        {error.message}
      </EmptyState>
    );
  }
}
