import type { ComponentType } from 'react';
import { EmptyState } from './empty-state.tsx';
import { useSelectedApp } from '../engine/context.tsx';

/** Shows `View` for the selected app, afresh for each of its runs, or says why it cannot. */
export function NeedsJsApp({ View }: { View: ComponentType<{ app: string }> }) {
  const app = useSelectedApp();
  if (app?.runtime === 'flutter' || app?.runtime === 'dart')
    return (
      <EmptyState title="This panel reads React apps">
        For a Flutter app, run get_component_tree or inspect_component from Tools.
      </EmptyState>
    );
  if (!app?.runtime || app.state !== 'connected')
    return (
      <EmptyState title={app?.runtime ? `${app.name} is ${app.state}` : 'No app is attached'}>
        {app?.reason ?? 'Start a development build and its dev server. It attaches by itself.'}
      </EmptyState>
    );
  return <View key={`${app.id} ${app.epoch}`} app={app.id} />;
}
