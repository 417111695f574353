import { Command as Menu } from 'cmdk';
import { Smartphone, Wrench } from 'lucide-react';
import { useState } from 'react';
import { Dialog } from '../components/dialog.tsx';
import { useEngine, useEngineState } from '../engine/context.tsx';
import { useRequest } from '../engine/use-request.ts';
import type { Command, Commands } from './commands.ts';
import { usePanels } from './panels.ts';
import { shortcutLabel } from './shortcuts.ts';

export function Palette({ commands, onClose }: { commands: Commands; onClose: () => void }) {
  const { store } = useEngine();
  const { panels } = usePanels();
  const apps = useEngineState((state) => state.apps);
  const { data: tools = [] } = useRequest('tools.list', undefined);
  const [search, setSearch] = useState('');
  const words = search.toLowerCase().split(/[\s_]+/);
  const groups: Record<string, Command[]> = {
    'Go to': panels.map(({ id, title, icon }, index) => ({
      title,
      icon,
      shortcut: index < 9 ? String(index + 1) : undefined,
      run: () => store.setState({ panel: id }),
    })),
    Actions: Object.values(commands).filter((command) => command !== commands.palette && !command.isDisabled),
    Apps: apps.map(({ id, name }) => ({
      title: `Show ${name} (${id})`,
      icon: Smartphone,
      run: () => store.setState({ selectedApp: id }),
    })),
    Tools:
      search && panels.some(({ id }) => id === 'tools')
        ? tools.map(({ name }) => ({
            title: name,
            icon: Wrench,
            run: () => store.setState({ panel: 'tools', selectedTool: name }),
          }))
        : [],
  };
  const shown = Object.entries(groups)
    .map(([heading, items]) => ({
      heading,
      items: items.filter(({ title }) => words.every((word) => title.toLowerCase().includes(word))),
    }))
    .filter(({ items }) => items.length);
  return (
    <Dialog title="Commands" className="palette" onClose={onClose}>
      <Menu label="Search commands" shouldFilter={false} vimBindings={false} loop>
        <Menu.Input placeholder="Search panels, actions and tools" value={search} onValueChange={setSearch} />
        <Menu.List>
          <Menu.Empty>Nothing matches. Try a panel’s or a tool’s name.</Menu.Empty>
          {shown.map(({ heading, items }) => (
            <Menu.Group key={heading} heading={heading}>
              {items.map(({ title, icon: Icon, shortcut, isOn, run }) => (
                <Menu.Item
                  key={title}
                  value={title}
                  onSelect={() => {
                    onClose();
                    run();
                  }}
                >
                  <Icon size={15} aria-hidden />
                  <span className="grow">{title}</span>
                  {isOn && <span className="badge accent">on</span>}
                  {shortcut && <kbd>{shortcutLabel(shortcut)}</kbd>}
                </Menu.Item>
              ))}
            </Menu.Group>
          ))}
        </Menu.List>
      </Menu>
    </Dialog>
  );
}
